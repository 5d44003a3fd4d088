import time

# Generous, because a passing test never waits it out and a loaded machine may need it.
PATIENCE = 45


def until(probe, sleep=time.sleep):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := probe()):
        assert time.monotonic() < deadline, f"still {value!r} after {PATIENCE} s"
        sleep(0.05)
    return value
