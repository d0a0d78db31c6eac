# A small game in Godot. Two divers take turns to go deeper for pearls, or to surface and keep them.
extends SceneTree

const Spar := preload("spar.gd")
const HELLO := {
	"name": "dive",
	"seats": 2,
	"params":
	{
		"dives": {"default": 3, "min": 1, "max": 20, "help": "For each diver."},
		"risk": {"default": 0.1, "min": 0, "max": 1, "help": "Of losing all, for each depth."}
	},
	"agents": ["timid", "bold"],
	"actions": ["surface", "deeper"],
	"features": ["depth", "lead"],
	"metrics": ["pearls"]
}
const DEEPEST := {"timid": 2, "bold": 5}

var spar := Spar.new(HELLO)


func _init() -> void:
	while spar.next_match():
		var pearls := [0, 0]
		for turn in 2 * int(spar.params.dives):
			pearls[turn % 2] += dive(turn % 2, pearls[turn % 2] - pearls[1 - turn % 2])
		var score := 0.5 + sign(pearls[0] - pearls[1]) / 2.0
		spar.finish([score, 1 - score], [{"pearls": pearls[0]}, {"pearls": pearls[1]}])
	quit()


func goes_deeper(seat: int, depth: int, lead: int) -> bool:
	if spar.seats[seat]:
		return depth < DEEPEST[spar.seats[seat]]
	return spar.act(seat, HELLO.actions, {"depth": depth, "lead": lead}) == "deeper"


func dive(seat: int, lead: int) -> int:
	var depth := 1
	while depth < 10 and goes_deeper(seat, depth, lead):
		if randf() < depth * spar.params.risk:
			return 0
		depth += 1
	return depth * depth
