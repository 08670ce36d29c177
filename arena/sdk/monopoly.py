"""`MonopolyBot`: a `Bot` that can read the board, and knows a few everyday moves.

A square is its index. Wherever `seat` is left out, it is the bot's own.
"""

from __future__ import annotations

from arena.sdk import Bot, Json, Prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

__all__ = ["MonopolyBot", "bundle"]


def bundle(squares: Iterable[int] = (), cash: int = 0) -> Json:
    """One side of an offer: its `give` or its `take`."""
    return {"cash": cash, "squares": list(squares)}


class MonopolyBot(Bot):
    def __init__(self, start: Json) -> None:
        self.squares: list[Json] = start["setup"]["squares"]
        self.groups: dict[str, list[int]] = start["setup"]["groups"]
        self.colours = [group for group in self.groups.values() if self.is_street(group[0])]
        """The groups that can be built on."""
        self.state: Json = {}
        """The state in the prompt that is being answered."""
        super().__init__(start)

    def answer(self, message: Json) -> Json:
        self.state = message["state"]
        return super().answer(message)

    @property
    def cash(self) -> int:
        cash: int = self.state["cash"][self.seat]
        return cash

    @property
    def rivals(self) -> list[int]:
        """The other seats that are not bankrupt."""
        out = self.state["bankrupt"]
        return [seat for seat in range(self.players) if seat != self.seat and not out[seat]]

    @property
    def first_look(self) -> bool:
        """Whether this is the turn's first `manage` decision."""
        return bool(self.state["actions_left"] == self.setup["actions_per_turn"])

    def price(self, *squares: int) -> int:
        """What these deeds cost from the bank, together."""
        total = 0
        for square in squares:
            total += self.squares[square]["price"]
        return total

    def is_street(self, square: int) -> bool:
        return bool(self.squares[square]["kind"] == "street")

    def group(self, square: int) -> list[int]:
        """The squares of this deed's group, itself included."""
        return self.groups[self.squares[square]["group"]]

    def held(self, square: int, seat: int | None = None) -> int:
        """How many deeds of this square's group the seat holds."""
        owners = [self.state["owner"][other] for other in self.group(square)]
        return owners.count(self.seat if seat is None else seat)

    def holds_group(self, square: int, seat: int | None = None) -> bool:
        return self.held(square, seat) == len(self.group(square))

    def completes(self, square: int, seat: int | None = None) -> bool:
        """Whether this is a street, and the seat holds all the others of its colour."""
        holder, owner = self.seat if seat is None else seat, self.state["owner"]
        for other in self.group(square):
            if owner[other] != holder and other != square:
                return False
        return self.is_street(square)

    def blocks(self, square: int) -> bool:
        """Whether this street would complete a rival's group."""
        return any(self.completes(square, rival) for rival in self.rivals)

    def lacking(self, seat: int | None = None) -> list[int]:
        """The streets in other players' hands that would each complete a group for the seat."""
        holder, owner = self.seat if seat is None else seat, self.state["owner"]
        missing = (
            [street for street in group if owner[street] != holder] for group in self.colours
        )
        return [gap[0] for gap in missing if len(gap) == 1 and owner[gap[0]] is not None]

    def build_cost(self, square: int) -> int:
        """The cost of the next building on this street."""
        key = "hotel_cost" if self.state["houses"][square] == 4 else "house_cost"
        cost: int = self.squares[square][key]
        return cost

    def build(self, prompt: Prompt, reserve: int = 0) -> Json | None:
        """The `build` action that adds most rent for its cost and keeps `reserve` cash, or None."""
        gains = {}
        for action in prompt.legal:
            if action["type"] == "build":
                square = action["square"]
                if self.cash - (cost := self.build_cost(square)) >= reserve:
                    rent, houses = self.squares[square]["rent"], self.state["houses"][square]
                    gains[square] = (rent[houses + 1] - rent[houses]) / cost
        return {"type": "build", "square": max(gains, key=gains.__getitem__)} if gains else None

    def unmortgage(self, prompt: Prompt, reserve: int = 0) -> Json | None:
        """An `unmortgage` action that keeps `reserve` cash, whole groups first, or None."""
        affordable = [
            action
            for action in prompt.legal
            if action["type"] == "unmortgage"
            and self.cash - self.squares[action["square"]]["unmortgage"] >= reserve
        ]
        if not affordable:
            return None
        return max(affordable, key=lambda action: self.holds_group(action["square"]))

    def bid_up_to(self, prompt: Prompt, limit: float) -> Json:
        """Bid halfway from the standing bid to `limit`, which keeps auctions short, or quit."""
        least = prompt.open["bid"]["min"]
        most = min(int(limit), prompt.open["bid"]["max"])
        if least > most:
            return {"type": "quit"}
        return {"type": "bid", "amount": min(most, max(least + 9, (least + most) // 2))}
