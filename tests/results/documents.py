"""Result documents with chosen figures, for testing what is done with them."""

import json

GHZ = 3.2


def figure(cycles, half_width=0.005, **more):
    """HALF_WIDTH is relative. In MORE, at_floor stands for "at-floor", and so on."""
    return keyed(dict(cycles=cycles, low=cycles * (1 - half_width), high=cycles * (1 + half_width),
                      ns=cycles / GHZ, converged=True, at_floor=False), **more)


def keyed(base, **more):
    return {key.replace("_", "-"): value for key, value in {**base, **more}.items()}


def result(name, latency=30.0, throughput=10.0, **more):
    """LATENCY and THROUGHPUT are cycles, figures or None."""
    latency, throughput = (figure(value) if isinstance(value, (int, float)) else value
                           for value in (latency, throughput))
    rates = {key: 1e9 / value["ns"] for key, value in
             (("min-throughput", latency), ("max-throughput", throughput)) if value and value["ns"]}
    return keyed(dict(name=name, variant="", parameters={}, latency=latency,
                      reciprocal_throughput=throughput, **rates), **more)


def failed(name, error="SIGSEGV at x=0"):
    return result(name, None, None, error=error)


def document(*results, cpu="Test CPU", libc="glibc 2.36", **more):
    machine = dict(cpu=cpu, core="zen3", counter="calibrated", timer="rdtsc", ghz=GHZ, libc=libc)
    return keyed(dict(format=1, machine=machine, results=list(results)), **more)


def store(latput, name, *results, **more):
    return latput.write(name, json.dumps(document(*results, **more), indent=1))


def versus(ratio):
    verdict = "same" if abs(ratio - 1) < 0.01 else "faster" if ratio < 1 else "slower"
    loop = dict(ratio=ratio, low=ratio - 0.004, high=ratio + 0.004, verdict=verdict)
    return {"baseline": "old.S:copy", "latency": loop, "reciprocal-throughput": loop}


def crossing_sweep():
    """The new code starts slower, draws level at n=64 and then wins."""
    results = []
    for size in (4 ** power for power in range(7)):
        old, new = 8 + size / 4, 20 + size / 16
        results += [result("old.S:copy", 2 * old, old, parameters={"n": size}),
                    result("new.S:copy", 2 * new, new, parameters={"n": size},
                           versus=versus(new / old),
                           check={"inputs": 100, "max-ulps": size / 2048, "input": f"x={size}"})]
    return results


VALIDATION = {
    "reference": "tables.ods", "sheet": "Zen3", "credit": "Figures from a test sheet",
    "figures": [{"name": "imul r64, r64", "loop": "latency", "measured": 3.0, "published": "3",
                 "source": "Zen3 row 97: IMUL r,r", "agree": True},
                {"name": "pcmpgtq xmm, xmm", "loop": "reciprocal-throughput", "measured": 0.25,
                 "published": "1", "source": "Zen3 row 300: PCMPGTQ", "agree": False}],
    "skipped": [{"source": "Zen3 row 12: IN", "reason": "privileged"}]}
