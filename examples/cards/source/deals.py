#!/usr/bin/env python3
"""Shuffles and solves deals. Writes deals.json, and the proofs in tests/solutions.json.

A card is a suit's letter and a rank, such as "m4". Piles are numbered as in rules.lua: columns 1 to
6, perches 7 and 8, homes 9 to 12. A move is a card and the pile that it goes to."""
import heapq
import json
import random
from pathlib import Path

GAME = Path(__file__).resolve().parent.parent
SUITS, RANKS, COLUMNS, PERCHES = "mflw", 9, 6, 2
DEALS, SPARE_MOVES = 100, 12


def settle(piles, homes):
    """Sends home each card that no other could need to lie on."""
    for i, pile in enumerate(piles):
        if pile:
            suit, rank = pile[-1]
            if rank == homes[suit] + 1 and rank <= max(2, min(homes) + 1):
                piles[i], homes[suit] = pile[:-1], rank
                return settle(piles, homes)
    return tuple(piles), tuple(homes)


def lies_on(card, under):
    return card[0] != under[0] and card[1] == under[1] - 1


def moves(piles, homes):
    """Yields a card, its new pile, the cost, and the piles and homes afterwards."""
    for i, pile in enumerate(piles):
        for start in reversed(range(len(pile))):
            run, card = pile[start:], pile[start]
            if len(run) > 1 and not lies_on(run[1], card):
                break
            rest = piles[:i] + (pile[:start],) + piles[i + 1:]
            if len(run) == 1 and card[1] == homes[card[0]] + 1:
                raised = list(homes)
                raised[card[0]] += 1
                yield card, len(piles) + card[0], 0, settle(list(rest), raised)
            for j, target in enumerate(piles):
                if j < COLUMNS:
                    fits = not target or lies_on(card, target[-1])
                else:
                    fits = not target and len(run) == 1
                if fits and j != i:
                    after = list(rest)
                    after[j] += run
                    yield card, j, 1, settle(after, list(homes))


def disorder(piles):
    """Counts the cards, and more for each that covers a lower one."""
    total = 0
    for pile in piles:
        lowest = RANKS
        for _, rank in pile:
            total += 1.6 if rank > lowest else 0.2
            lowest = min(lowest, rank)
    return total


def solve(columns):
    """Gives the cost and the moves of a solution, or None if none is found soon."""
    queue, seen = [(0, 0, settle(columns + [()] * PERCHES, [0] * len(SUITS)), ())], set()
    while queue and len(seen) < 1500:
        _, spent, (piles, homes), path = heapq.heappop(queue)
        if not any(piles):
            return spent, path
        for card, pile, cost, state in moves(piles, homes):
            key = frozenset(state[0][:COLUMNS]), frozenset(state[0][COLUMNS:])
            if key not in seen:
                seen.add(key)
                guess = (spent + cost) / 2 + disorder(state[0])
                heapq.heappush(queue, (guess, spent + cost, state, path + ((card, pile),)))
    return None


def name(card):
    return SUITS[card[0]] + str(card[1])


def write(path, rows):
    (GAME / path).write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")


def main():
    shuffler, deals, solutions = random.Random(1), [], []
    deck = [(suit, rank + 1) for suit in range(len(SUITS)) for rank in range(RANKS)]
    while len(deals) < DEALS:
        shuffler.shuffle(deck)
        solution = solve([tuple(deck[i::COLUMNS]) for i in range(COLUMNS)])
        if solution and 14 <= solution[0] <= 24:
            deals.append({"moves": solution[0] + SPARE_MOVES, "cards": "".join(map(name, deck))})
            solutions.append(" ".join(f"{name(card)}>{pile + 1}" for card, pile in solution[1]))
    write("deals.json", deals)
    write("tests/solutions.json", solutions)


if __name__ == "__main__":
    main()
