"""Offers and counter-offers. A bundle is what one side hands over."""

from dataclasses import dataclass

from arena.games import Action, Decision, Json, Refused
from arena.games.monopoly.debt import inherited
from arena.games.monopoly.table import Step, Table
from arena.games.monopoly.works import check_holder

MAX_COUNTERS = 5
"""A negotiation has six offers at most, and the first is not a counter."""

_ANSWERS: list[Action] = [{"type": "reject"}, {"type": "accept"}]


def offer_limits(table: Table, seat: int) -> Json | None:
    """The prompt's `open.offer` limits, or None if nobody has anything to trade but cash."""
    if not table.offers_left:
        return None
    give, partners = _all_of(table, seat), []
    goods = give["squares"] or any(table.release_cards)
    for other in table.standing:
        if other != seat:
            partners.append(partner := _all_of(table, other))
            partner["seat"] = other
            goods = goods or partner["squares"]
    return {"give": give, "partners": partners} if goods else None


def _all_of(table: Table, seat: int) -> Json:
    bundle = {"cash": table.cash[seat], "squares": table.deeds.options(seat).tradable}
    if table.piles:
        bundle["release_cards"] = len(table.release_cards[seat])
    return bundle


def admit_offer(table: Table, seat: int, action: Action) -> Action:
    to, allowed = action["to"], table.rules["offers_per_turn"]
    if not allowed:
        raise Refused("trading is off in this game: offers_per_turn is 0")
    if not table.offers_left:
        raise Refused(f"you have no offer left this turn: offers_per_turn is {allowed}")
    if to == seat or to not in table.standing:
        problem = "is your own" if to == seat else "is bankrupt"
        if not 0 <= to < table.players:
            problem = "does not exist"
        partners = " or ".join(str(other) for other in table.standing if other != seat)
        raise Refused(f"seat {to} {problem}: make the offer to seat {partners}")
    return {"type": "offer", "to": to, **_admit_terms(table, seat, to, action)}


def _admit_terms(table: Table, seat: int, to: int, action: Action) -> Json:
    terms = {
        "give": _admit_bundle(table, seat, "give", action.get("give", {})),
        "take": _admit_bundle(table, to, "take", action.get("take", {})),
    }
    if not any(bundle["squares"] or bundle.get("release_cards") for bundle in terms.values()):
        goods = "a deed or a release card" if table.piles else "a deed"
        raise Refused(f"an offer must name {goods}, in `give` or in `take`")
    return terms


def _admit_bundle(table: Table, seat: int, side: str, bundle: Json) -> Json:
    whose, subject = (
        ("your", "you do") if side == "give" else (f"seat {seat}'s", f"seat {seat} does")
    )
    cash, cards = bundle.get("cash", 0), bundle.get("release_cards", 0)
    for key, amount, held in (
        ("cash", cash, table.cash[seat]),
        ("release_cards", cards, len(table.release_cards[seat])),
    ):
        if amount < 0:
            raise Refused(f"`{side}.{key}`, {amount}, is negative: put it on the other side")
        if amount > held:
            goods = key.replace("_", " ")
            raise Refused(f"`{side}.{key}`, {amount}, is more than {whose} {goods}, {held}")
    squares = sorted(bundle.get("squares", ()))
    for square in squares:
        check_holder(table, seat, square, subject)
        if reason := table.deeds.why_not_trade(square):
            raise Refused(f"{table.name(square)} cannot be traded: {reason}")
        if squares.count(square) > 1:
            raise Refused(f"`{side}.squares` has {table.name(square)} twice: name it once")
    admitted = {"cash": cash, "squares": squares}
    return admitted | {"release_cards": cards} if table.piles else admitted


@dataclass(slots=True)
class Offer(Step):
    """`seat` proposes to hand `give` to `to`, in return for `take`."""

    seat: int
    to: int
    give: Json
    take: Json
    counters_left: int = MAX_COUNTERS

    def run(self, table: Table) -> Decision:
        self._announce(table, "offer" if self.counters_left == MAX_COUNTERS else "counter")
        limits = None
        if self.counters_left:
            most = {"give": _all_of(table, self.to), "take": _all_of(table, self.seat)}
            limits = {"counter": most}
        return Decision(self.to, "offer", _ANSWERS, limits, "trade")

    def apply(self, table: Table, action: Action) -> None:
        if action["type"] == "counter":
            give, take = action["give"], action["take"]
            table.next(Offer(self.to, self.seat, give, take, self.counters_left - 1))
        elif action["type"] == "reject":
            table.events.append({"type": "reject", "seat": self.to, "to": self.seat})
        else:
            _hand_over(table, self.seat, self.to, self.give)
            _hand_over(table, self.to, self.seat, self.take)
            self._announce(table, "trade")
            table.next(
                *inherited(table, self.seat, self.take["squares"]),
                *inherited(table, self.to, self.give["squares"]),
            )

    def admit(self, table: Table, action: Action) -> Action:
        if not self.counters_left:
            raise Refused(
                f"this negotiation has had its {MAX_COUNTERS + 1} offers: `accept` or `reject`"
            )
        return {"type": "counter", **_admit_terms(table, self.to, self.seat, action)}

    def show(self, state: Json) -> None:
        state["offer"] = {
            "from": self.seat,
            "to": self.to,
            "you_give": self.take,
            "you_get": self.give,
            "counters_left": self.counters_left,
        }

    def _announce(self, table: Table, kind: str) -> None:
        table.events.append(
            {"type": kind, "seat": self.seat, "to": self.to, "give": self.give, "take": self.take}
        )


def _hand_over(table: Table, seat: int, to: int, bundle: Json) -> None:
    table.move_cash(seat, to, bundle["cash"])
    for square in bundle["squares"]:
        table.deeds.hand_over(square, to)
    for _ in range(bundle.get("release_cards", 0)):
        table.release_cards[to].append(table.release_cards[seat].pop(0))
