"""A walker that links to a new node, or to a stranger drawn by degree, as in simon-heaps."""

import json
import random
import sys


def walk(mu: float, size: int) -> list[tuple[int, int]]:
    edges, ends, neighbours, here = [(0, 1)], [0, 1], [{0, 1}, {0, 1}], 1
    while len(neighbours) <= size:  # the network of a size ends where the next node comes
        there = here
        if random.random() < (len(edges) + 1) ** -mu or len(neighbours[here]) == len(neighbours):
            there = len(neighbours)
            neighbours.append({there})
        while there in neighbours[here]:
            there = random.choice(ends)
        neighbours[here].add(there)
        neighbours[there].add(here)
        edges.append((here, there))
        ends += here, there
        here = there
    return edges


for line in sys.stdin:
    task = json.loads(line)
    random.seed(task["seed"])
    print(json.dumps({"edges": walk(task["parameters"]["mu"], task["size"])}), flush=True)
