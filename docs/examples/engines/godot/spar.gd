# Lets spar play a game in Godot 3. Copy it into the project. See docs/engines.md.
extends Reference

var seed_of_match: int
var params: Dictionary
# For each seat, the name of one of the game's own bots, or null where spar plays.
var seats: Array

var _hello: Dictionary


# `hello` has the game's name and seats, and any params, agents, actions and so on.
func _init(hello: Dictionary) -> void:
	_hello = hello


# Waits for the next match, and seeds randi() and its kin. False once there are no more.
func next_match() -> bool:
	var message := _receive()
	while message and message.type != "match":
		if message.type == "hello":
			_send(_hello)
		message = _receive()
	if message.empty():
		return false
	seed_of_match = int(message.seed)
	params = message.params
	seats = message.seats
	# Nearby seeds would begin with like numbers.
	seed(str(seed_of_match).md5_text().hash())
	return true


# Asks spar for a seat's action. Show it only what that seat may know.
func act(seat: int, legal: Array, features := {}, view = null) -> String:
	_send({"type": "act", "seat": seat, "legal": legal, "features": features, "view": view})
	return _receive().get("action", legal[0])


# Gives each seat's score, from 0 to 1, and its metrics.
func finish(scores: Array, metrics := [], end = null, ticks = null) -> void:
	var results := []
	for seat in scores.size():
		results.append({"score": scores[seat], "metrics": metrics[seat] if metrics else {}})
	_send({"type": "result", "seats": results, "end": end, "ticks": ticks})


func _send(message: Dictionary) -> void:
	print("\n", to_json(message))


# Godot 3.2 cannot read its standard input, but a program that it starts can. spar never sends a
# line before the last has been dealt with, so none is lost.
func _receive() -> Dictionary:
	var lines := []
	OS.execute("head", ["-n", "1"], true, lines)
	return parse_json(lines[0]) if lines and lines[0] else {}
