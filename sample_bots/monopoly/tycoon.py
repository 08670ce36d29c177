"""Values deeds by landing odds and rent, bids, blocks and negotiates.

It uses one estimate, `Outlook.worth`: a seat's cash and deeds, plus the rent that they
should bring once it has built what it can afford, less the risk that a few bad cards ruin it.
A purchase, bid or trade is good if it does more for our worth than for the rivals'.
"""

from bisect import bisect_left
from math import exp

from arena.sdk import Json, Prompt
from arena.sdk.monopoly import MonopolyBot, bundle

HORIZON = 20
"""The rounds of rent that a deed is valued at."""
HORIZON_WITHOUT_TRADES = 170
"""The rounds of rent used until a trade is seen, since a game without trades lasts longer."""
RUIN = 8500
"""The cost of going bankrupt, in cash."""
RUIN_SCALE = 0.46
"""A seat's risk of bankruptcy falls by a factor of e for each such share of `card_range`
that it could raise."""
SAVINGS = 180
"""Cash that a seat is expected to find for building, beyond what it can raise today."""
ONE_SHORT = 0.2
"""The share of a built colour's rent that is credited for holding all of it but one street."""
TWO_SHORT = 0.045
"""The share of that rent that is credited for holding all of a colour but two streets."""
WILLING = 0.85
"""Multiplies that share for each missing street that another player holds."""
STUBBORN = 0.05
"""Replaces WILLING for a player who has refused our best offer."""
RIVAL_WEIGHT = 0.75
"""How much a rival's gain counts as our loss, while there are several rivals."""
MARGIN = 40
"""The least gain that makes a trade worth making."""
PREMIUMS = (30, 80, 250)
"""What it offers over the price of each street, at the first, second and third try."""
PATIENCE = 4
"""Rounds that it waits after its best offer was refused. The wait doubles each time."""
RESERVE = 20
"""Cash that it keeps when building."""
BUYING_RESERVE = 650
"""Cash that it keeps, by mortgaging if need be, while the bank has streets to sell."""
BARGAIN = 0.7
"""While no rival has bid this share of a price, it sends what it lands on to auction."""
DANGER = 300
"""A rent that makes jail the safest place to be."""

HOTEL = 5
JAIL = 10
FREE_PARKING = 20
MEAN_ROLL = 7

Moves = dict[int, int]
"""Deeds that might change hands: by square, the new owner."""
Stake = tuple[int, int, int, float, bool]
"""A seat's part of one group: its worth, what it could raise in a debt, what it could raise
for building, its rent a turn without buildings, and whether it is a whole colour."""
Estate = tuple[int, int, int, float, list[tuple[str, int]]]
"""The sum of a seat's stakes. Last come its whole colours, best first, each with what its
buildings cost."""


def landing_odds(setup: Json) -> list[float]:
    """The expected landings on each square in a turn, iterated until they converge."""
    size = len(setup["squares"])
    leads_to = [destinations(setup, square) for square in setup["squares"]]
    rolls = [(roll, (6 - abs(roll - MEAN_ROLL)) / 36) for roll in range(2, 13)]
    needs_double = setup["jail_fine"] is None
    odds, jailed = [1 / size] * size, 0.0
    for _ in range(12):
        rolled = [sum([odds[here - roll] * p for roll, p in rolls]) for here in range(size)]
        for double in range(2, 13, 2):
            rolled[JAIL + double] += jailed / 36
        odds = [0.0] * size
        for chance, ends in zip(rolled, leads_to, strict=True):
            for end in ends:
                odds[end] += chance / len(ends)
        if needs_double:
            odds[JAIL], jailed = rolled[JAIL], jailed * 5 / 6 + odds[JAIL] - rolled[JAIL]
    rolls_a_turn = 1.1 if setup["doubles_roll_again"] else 1
    return [chance * rolls_a_turn for chance in odds]


def destinations(setup: Json, square: Json) -> list[int]:
    """The equally likely squares on which a piece ends up after landing here."""
    here = square["index"]
    if square["kind"] == "go_to_jail":
        return [JAIL]
    return [
        JAIL if card["effect"] == "go_to_jail" else card.get("square", here - card.get("steps", 0))
        for card in setup["decks"].get(square["kind"], [])
    ] or [here]


class Estates:
    """Adds up the seats' deeds. They seldom change, so it remembers what it has worked out."""

    def __init__(self, bot: "Tycoon") -> None:
        self.bot = bot
        self.state: Json = {}
        self.ease: list[float] = []
        self.stakes: dict[int, dict[str, Stake]] = {seat: {} for seat in range(bot.players)}
        self.known: dict[object, Estate] = {}

    def update(self) -> None:
        """Take the bot's latest state, and value again the groups that have changed."""
        bot, before, self.state = self.bot, self.state, self.bot.state
        ease = [STUBBORN if refusals else WILLING for refusals in bot.refusals]
        ease[bot.seat] = STUBBORN
        changed = set(bot.groups) if ease != self.ease else set()
        self.ease = ease
        for key in ("owner", "houses", "mortgaged") if before else ():
            if (old := before[key]) != (new := self.state[key]):
                changed |= {bot.squares[s]["group"] for s in range(len(old)) if old[s] != new[s]}
        for name in filter(changed.__contains__, bot.groups):
            self.known.clear()
            for seat, stakes in self.stakes.items():
                stakes[name] = self.stake(seat, name, {})

    def of(self, seat: int, moves: Moves) -> Estate:
        """A seat's estate after these deeds have moved."""
        if (key := (seat, *moves.items())) not in self.known:
            stakes = self.stakes[seat].copy()
            for name in {self.bot.squares[square]["group"] for square in moves}:
                stakes[name] = self.stake(seat, name, moves)
            deeds, raisable, loans, rent, _ = map(sum, zip(*stakes.values(), strict=True))
            whole = sorted([name for name in stakes if stakes[name][-1]], key=self.bot.payback)
            built = [(colour, self.invested(colour)) for colour in whole]
            self.known[key] = deeds, raisable, loans, rent, built
        return self.known[key]

    def stake(self, seat: int, name: str, moves: Moves) -> Stake:
        bot, group, owner = self.bot, self.bot.groups[name], self.state["owner"]
        owners = [moves.get(square, owner[square]) for square in group]
        if seat not in owners:
            return 0, 0, 0, 0.0, False
        mine = [square for square, holder in zip(group, owners, strict=True) if holder == seat]
        price = bot.price(*mine)
        owed = bot.price(*(square for square in mine if self.state["mortgaged"][square])) // 2
        loans = price // 2 - owed
        if name not in bot.levels:
            rent = sum(bot.odds[square] * bot.bare_rent(square, len(mine)) for square in mine)
        elif len(mine) < len(group):
            share = ONE_SHORT if len(group) - len(mine) == 1 else TWO_SHORT
            for holder in owners:
                share *= 1 if holder in (None, seat) else self.ease[holder]
            bare, built = bot.levels[name][0][1] / 2, bot.levels[name][3][1]
            rent = bare * len(mine) / len(group) + share * built
        else:
            return loans + price // 4, loans + self.invested(name) // 2, -owed, 0.0, True
        return loans + price // 4, loans, loans, rent, False

    def invested(self, colour: str) -> int:
        group, houses = self.bot.groups[colour], self.state["houses"]
        return sum(self.bot.levels[colour][houses[street]][0] for street in group) // len(group)


class Outlook:
    """Values holdings, real or imagined, at one moment of the game."""

    def __init__(self, bot: "Tycoon") -> None:
        self.bot, self.state, rivals = bot, bot.state, bot.rivals
        self.seats = [bot.seat, *rivals]
        self.rival_weight = 1.0 if len(rivals) == 1 else RIVAL_WEIGHT
        rounds = HORIZON if bot.seen_a_trade else HORIZON_WITHOUT_TRADES
        self.visits = len(rivals) * min(rounds, bot.rules["max_rounds"] - bot.state["round"])
        bot.estates.update()
        self.today = {seat: self.worth(seat, {}, 0) for seat in self.seats}

    def worth(self, seat: int, moves: Moves, income: int) -> float:
        """A seat's worth after these deeds have moved, and it has received this cash."""
        deeds, raisable, loans, rent, whole = self.bot.estates.of(seat, moves)
        cash: int = self.state["cash"][seat] + income
        rents = rent + self.built_rent(whole, cash + loans + SAVINGS)
        risk = exp(-max(0, cash + raisable) / self.bot.ruin_scale)
        return float(cash + deeds + self.visits * rents - RUIN * risk)

    def built_rent(self, whole: list[tuple[str, int]], budget: float) -> float:
        """The rent a turn from whole colours, once the budget has gone on the best first."""
        rent = 0.0
        for colour, invested in whole:
            levels = self.bot.levels[colour]
            spent = min(levels[HOTEL][0], invested + max(0, budget))
            budget -= spent - invested
            level = bisect_left(levels, (spent,), 1)
            (low_cost, low_rent), (high_cost, high_rent) = levels[level - 1 : level + 1]
            rent += low_rent + (high_rent - low_rent) * (spent - low_cost) / (high_cost - low_cost)
        return rent

    def advantage(self, moves: Moves, incomes: dict[int, int]) -> float:
        """Our gain from a change, less a share of the rivals' gains."""
        ours, *theirs = (
            self.worth(seat, moves, incomes.get(seat, 0)) - self.today[seat] for seat in self.seats
        )
        return ours - self.rival_weight * sum(theirs)

    def of_trade(self, partner: int, give: list[int], take: list[int], pay: int) -> float:
        moves = dict.fromkeys(give, partner) | dict.fromkeys(take, self.bot.seat)
        return self.advantage(moves, {self.bot.seat: -pay, partner: pay})

    def of_purchase(self, lot: int, cost: int, rivals: list[int], their_cost: int) -> float:
        """The advantage of buying from the bank, over letting the keenest of these rivals do so."""
        cash = self.state["cash"]
        theirs = (self.advantage({lot: s}, {s: -min(their_cost, cash[s])}) for s in rivals)
        return self.advantage({lot: self.bot.seat}, {self.bot.seat: -cost}) - min(theirs, default=0)


class Tycoon(MonopolyBot):
    def start(self) -> None:
        self.odds = landing_odds(self.setup)
        self.levels = {
            name: self.building_levels(group)
            for name, group in self.groups.items()
            if group in self.colours
        }
        shocks = 0 if self.setup["decks"] else self.rules["card_range"]
        self.ruin_scale: float = RUIN_SCALE * max(shocks, DANGER)
        self.estates = Estates(self)
        self.seen_a_trade = False
        self.going_rate = [0.0, 0.0]
        """For each half of the board: the rivals' best bid so far, as a share of the price."""
        self.last_lot = 1
        self.refusals = [0] * self.players
        """By seat: how often they have refused our best offer, since we last traded."""
        self.next_offer_round = [0] * self.players
        """By seat: the round in which it is worth asking them again."""
        self.planned = 0
        """The last round in which we looked for a deal."""
        self.offers: list[Json] = []
        """The offers still to be made this turn, each better for the partner than the last."""

    def building_levels(self, group: list[int]) -> list[tuple[int, float]]:
        """For 0 to 5 buildings on every street of a colour: their cost, and the rent a turn."""
        house, hotel = (self.squares[group[0]][key] for key in ("house_cost", "hotel_cost"))
        costs = [len(group) * (min(n, 4) * house + n // HOTEL * hotel) for n in range(HOTEL + 1)]
        rents = [
            sum(self.odds[street] * self.squares[street]["rent"][n] for street in group)
            for n in range(HOTEL + 1)
        ]
        return list(zip(costs, [2 * rents[0], *rents[1:]], strict=True))

    def payback(self, colour: str) -> float:
        """The turns in which three houses on each street earn their cost."""
        cost, rent = self.levels[colour][3]
        return cost / rent

    def bare_rent(self, square: int, held: int) -> int:
        """The rent of a station or a utility, when this many are held."""
        deed = self.squares[square]
        return int(deed["rent"][held - 1]) * (MEAN_ROLL if deed["kind"] == "utility" else 1)

    def decide(self, prompt: Prompt) -> Json | None:
        for event in prompt.events:
            if (kind := event["type"]) == "auction":
                self.last_lot = event["square"]
            elif kind == "bid" and event["seat"] != self.seat:
                lot, half = self.last_lot, self.last_lot > FREE_PARKING
                if not self.blocks(lot):  # what a rival bids for a whole colour is no guide
                    rate = event["amount"] / self.price(lot)
                    self.going_rate[half] = max(self.going_rate[half], rate)
            elif kind == "trade":
                self.seen_a_trade = True
                if self.seat in (event["seat"], event["to"]):
                    partner = event["to"] if event["seat"] == self.seat else event["seat"]
                    self.refusals[partner] = self.next_offer_round[partner] = self.planned = 0
        return super().decide(prompt)

    def on_buy(self, prompt: Prompt) -> Json | None:
        """Buy what is worth its price, unless an auction looks cheaper."""
        lot = self.state["lot"]
        price, rate = self.price(lot), self.going_rate[lot > FREE_PARKING]
        able = [seat for seat in self.rivals if self.state["cash"][seat] >= price]
        if not able or (rate < BARGAIN and not self.blocks(lot)):
            return None
        worth_it = Outlook(self).of_purchase(lot, price, able, int(price * max(1, rate))) > 0
        return prompt.find("buy") if worth_it else None

    def on_bid(self, prompt: Prompt) -> Json | None:
        """Open at 1 and raise while it pays. Many bots stop at the price, so bid exactly that."""
        lot, least = self.state["lot"], prompt.open["bid"]["min"]
        rivals = [seat for seat in self.state["auction"]["bidders"] if seat != self.seat]
        price, richest = self.price(lot), max((self.state["cash"][s] for s in rivals), default=0)
        raised = min(price, least + price // 6) if least <= price else least + least // 10
        amount = max(least, min(raised, self.cash, richest)) if least > 1 else 1
        free = amount <= self.squares[lot]["mortgage"]  # a mortgage would give it all back
        if free or Outlook(self).of_purchase(lot, amount, rivals, amount) > 0:
            return {"type": "bid", "amount": amount}
        return None

    def on_jail(self, prompt: Prompt) -> Json | None:
        """Get out while it is safe to; stay in once the board is dangerous."""
        board = zip(self.squares, self.state["houses"], self.state["owner"], strict=True)
        if any(n and owner != self.seat and deed["rent"][n] >= DANGER for deed, n, owner in board):
            return None
        return prompt.find("use_card") or prompt.find("pay_fine")

    def on_debt(self, prompt: Prompt) -> Json:
        return min(prompt.legal, key=self.rent_lost)

    def on_inherit(self, prompt: Prompt) -> Json | None:
        return prompt.find("unmortgage") if self.completes(self.state["lot"]) else None

    def rent_lost(self, action: Json) -> float:
        """The rent a turn that a sale or a mortgage gives up, for each pound that it raises."""
        square = action["square"]
        deed, houses = self.squares[square], self.state["houses"][square]
        if action["type"] == "sell":
            rent = deed["rent"][houses] - deed["rent"][houses - 1]
            raised = deed["hotel_cost" if houses == HOTEL else "house_cost"] / 2
        elif self.is_street(square):
            rent, raised = deed["rent"][2 if self.holds_group(square) else 0], deed["mortgage"]
        else:
            rent, raised = self.bare_rent(square, self.held(square)), deed["mortgage"]
        return float(self.odds[square] * rent / raised)

    def on_manage(self, prompt: Prompt) -> Json | None:
        return self.deal(prompt) or self.develop(prompt)

    def develop(self, prompt: Prompt) -> Json | None:
        """Unmortgage and build on whole colours, by mortgaging other deeds; then repay those."""
        owner, houses, needed = self.state["owner"], self.state["houses"], 0
        for group in self.colours:
            owners = [owner[street] for street in group]
            if None in owners:
                needed = max(needed, BUYING_RESERVE)
            elif owners.count(self.seat) == len(group):
                for street in group:
                    if self.state["mortgaged"][street]:
                        if lift := prompt.find("unmortgage", square=street):
                            return lift
                        needed = max(needed, self.squares[street]["unmortgage"])
                    elif houses[street] < HOTEL:
                        needed = max(needed, self.build_cost(street) + RESERVE)
        if build := self.build(prompt, RESERVE):
            return build
        if self.cash < needed:
            return self.borrow(prompt)
        return self.unmortgage(prompt, max(needed, RESERVE))

    def borrow(self, prompt: Prompt) -> Json | None:
        loans = [loan for loan in prompt.find_all("mortgage") if not self.completes(loan["square"])]
        return min(loans, key=self.rent_lost, default=None)

    def deal(self, prompt: Prompt) -> Json | None:
        """Make the next of this turn's offers, borrowing first if it takes more than our cash."""
        if "offer" not in prompt.open:
            return None
        if self.planned != self.state["round"]:
            self.planned, self.offers = self.state["round"], self.plan(prompt.open["offer"])
        if not self.offers:
            return None
        if self.offers[0]["give"]["cash"] > self.cash:
            loan = self.borrow(prompt)
            self.offers = self.offers if loan else []
            return loan
        offer = self.offers.pop(0)
        if not self.offers:  # count it as refused, until a trade says otherwise
            self.next_offer_round[offer["to"]] = self.planned + (
                PATIENCE << self.refusals[offer["to"]]
            )
            self.refusals[offer["to"]] += 1
        return offer

    def plan(self, limits: Json) -> list[Json]:
        """Rising offers for the streets that we want most: all of a colour that one rival has."""
        due = self.next_offer_round
        partners = [each for each in limits["partners"] if self.state["round"] >= due[each["seat"]]]
        if not partners:
            return []
        loose = [
            square
            for square in limits["give"]["squares"]
            if not self.state["mortgaged"][square] and not self.completes(square)
        ]
        means = self.cash + self.price(*loose) // 2
        wishes = [
            (partner["seat"], take, pay)
            for partner in partners
            for group in self.colours
            if 0 < len(take := [s for s in group if s in partner["squares"]]) < len(group)
            if (pay := self.price(*take) + PREMIUMS[1] * len(take)) <= means
        ]
        if not wishes:
            return []
        outlook = Outlook(self)
        gain, partner, take = max(
            (outlook.of_trade(partner, [], take, pay), partner, take)
            for partner, take, pay in wishes
        )
        if gain <= MARGIN:
            return []
        offers = [
            {"type": "offer", "to": partner, "give": bundle(give, pay), "take": bundle(take)}
            for give, pay in self.terms(partner, take)
            if pay <= means and outlook.of_trade(partner, give, take, pay) > MARGIN
        ]
        return offers if self.state["offers_left"] >= len(offers) else offers[1:2]

    def terms(self, partner: int, take: list[int]) -> list[tuple[list[int], int]]:
        """What we might give: more and more cash, or in the end a street that the partner lacks."""
        price = self.price(*take)
        terms: list[tuple[list[int], int]] = [([], price + more * len(take)) for more in PREMIUMS]
        for street in self.lacking(partner):
            if self.state["owner"][street] == self.seat and street not in self.group(take[0]):
                terms[-1] = [street], max(0, price - self.price(street))
        return terms

    def on_offer(self, prompt: Prompt) -> Json | None:
        """Accept an advantage. Otherwise find the cash that would make one, and counter once."""
        offer, outlook = self.state["offer"], Outlook(self)
        partner, ours, theirs = offer["from"], offer["you_give"], offer["you_get"]
        give, take, pay = ours["squares"], theirs["squares"], ours["cash"] - theirs["cash"]
        cards = ours.get("release_cards", 0) * (self.setup["jail_fine"] or 0)
        if outlook.of_trade(partner, give, take, pay) - cards > MARGIN:
            return prompt.find("accept")
        low, high = -self.state["cash"][partner], pay
        if offer["counters_left"] < 4 or not (give or take):
            return None
        if outlook.of_trade(partner, give, take, low) <= 2 * MARGIN:
            return None
        while high - low > 10:
            middle = (low + high) // 2
            if outlook.of_trade(partner, give, take, middle) > 2 * MARGIN:
                low = middle
            else:
                high = middle
        self.note = f"worth it if we {'pay' if low > 0 else 'get'} {abs(low)}"
        ours, theirs = bundle(give, max(0, low)), bundle(take, max(0, -low))
        return {"type": "counter", "give": ours, "take": theirs}


if __name__ == "__main__":
    Tycoon.run()
