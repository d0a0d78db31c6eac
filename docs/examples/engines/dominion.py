"""Dominion as pyminion plays it (pip install pyminion), with its bots.

spar chooses what to buy, and which action to play. pyminion's own logic does the rest."""

import logging
from collections import Counter
from typing import Any

from pyminion.bots.bot import Bot
from pyminion.bots.examples import BigMoney, BigMoneySmithy, BigMoneyUltimate
from pyminion.bots.optimized_bot import OptimizedBotDecider
from pyminion.expansions import base
from pyminion.game import Game

from spar.engine import Match, matches

BOTS = {"money": BigMoney, "smithy_money": BigMoneySmithy, "ultimate": BigMoneyUltimate}
BASICS = ["copper", "silver", "gold", "estate", "duchy", "province"]
KINGDOM = [
    "moat", "merchant", "village", "militia", "smithy",
    "council_room", "festival", "laboratory", "market", "witch",
]  # fmt: skip
CARDS = {name: getattr(base, name) for name in BASICS + KINGDOM}
NAMES = {card.name: name for name, card in CARDS.items()}
MOST_TURNS = 40


class Decider(OptimizedBotDecider):  # type: ignore[misc]
    def __init__(self, match: Match, seat: int) -> None:
        self.match, self.seat = match, seat

    def ask(self, verb: str, cards: list[Any], player: Any, game: Any) -> Any:
        legal = {f"{verb}_{NAMES[card.name]}": card for card in cards if card.name in NAMES}
        if verb == "play" and len(legal) == 1:
            return cards[0]
        owned = Counter(card.name for card in player.get_all_cards())
        features = {f"owned_{name}": owned[title] for title, name in NAMES.items()}
        features["money"] = player.state.money
        features["turn"] = player.turns
        features["provinces_left"] = game.supply.pile_length("Province")
        return legal.get(self.match.act(self.seat, ["pass", *legal], features))

    def action_phase_decision(self, valid_actions: list[Any], player: Any, game: Any) -> Any:
        return self.ask("play", valid_actions, player, game)

    def buy_phase_decision(self, valid_cards: list[Any], player: Any, game: Any) -> Any:
        return self.ask("buy", valid_cards, player, game)


class LimitedGame(Game):  # type: ignore[misc]
    """Two players who buy nothing would never end."""

    def is_over(self) -> bool:
        return bool(self.players[-1].turns >= MOST_TURNS or super().is_over())


def play(match: Match) -> None:
    players = [
        BOTS[bot](f"seat {seat}") if bot else Bot(decider=Decider(match, seat))
        for seat, bot in enumerate(match.seats)
    ]
    kingdom = [CARDS[name] for name in KINGDOM]
    game = LimitedGame(players, [kingdom], kingdom, random_order=False, log_stdout=False)
    winners = game.play().winners
    match.finish(
        [(player in winners) / len(winners) for player in players],
        [{"points": player.get_victory_points()} for player in players],
        end="out_of_turns" if players[-1].turns >= MOST_TURNS else "sold_out",
        ticks=players[0].turns,
    )


if __name__ == "__main__":
    logging.disable()
    for match in matches(
        name="dominion",
        seats=2,
        agents=list(BOTS),
        actions=["pass", *(f"buy_{name}" for name in CARDS), *(f"play_{name}" for name in KINGDOM)],
        tags={name: [f"buy_{name}"] for name in CARDS},
        features=["money", "turn", "provinces_left", *(f"owned_{name}" for name in CARDS)],
        metrics=["points"],
        roles={"lead": "points", "time_limit": "out_of_turns"},
    ):
        play(match)
