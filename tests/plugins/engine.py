"""A Gomocup engine that plays the first open point, with the quirk named in its argument."""

import os
import sys
import threading
import time

quirk = sys.argv[1]
ending = {"cr": "\r", "crlf": "\r\n"}.get(quirk, "\n")
stones, size = [], None


def say(line):
    sys.stdout.write(line + ending)
    sys.stdout.flush()


def move():
    x, y = next((x, y) for y in range(size[1]) for x in range(size[0]) if (x, y) not in stones)
    if quirk == "chatty":
        say("MESSAGE 0,0\nDEBUG " + "x" * 100_000 + "\n\nbanner")
    elif quirk == "error":
        return say("ERROR cannot think")
    elif quirk == "off_board":
        return say("-1,0")
    elif quirk == "sleep":
        time.sleep(1000)
    elif quirk == "slip_away":
        threading.Thread(target=os.execv, args=("/bin/sleep", ["slipped", "100"])).start()
        time.sleep(1000)
    elif quirk == "exit":
        sys.exit(4)
    elif quirk == "allocate":
        bytearray(1 << 32)
    elif quirk == "suggest":
        say(f"SUGGEST {x},{y}")
        assert input().strip() == f"PLAY {x},{y}"
    elif quirk == "snoop":
        for deed in (lambda: open("strategies.toml"), lambda: open("out.txt", "w"), lambda: os.fork() or os._exit(0)):
            try:
                deed()
                return say("ERROR allowed")
            except OSError:
                pass
    stones.append((x, y))
    say(f"{x},{y}")


while True:
    line = sys.stdin.buffer.readline().decode()
    if not line:
        continue  # as real engines do, it spins at the end of its input
    assert line.endswith("\r\n")
    if quirk == "echo":
        print(line.strip(), file=sys.stderr)
    command, _, rest = line.strip().partition(" ")
    if command == "START" or (command == "RECTSTART" and quirk != "square_only"):
        size = [int(side) for side in (rest.split(",") * 2)[:2]]
        say("ERROR too small" if quirk == "fussy" else "OK")
    elif command == "RESTART" and quirk != "deaf_to_restart":
        stones.clear() if quirk != "no_restart" else None
        say("UNKNOWN" if quirk == "no_restart" else "OK")
    elif command == "INFO" and quirk == "unknown_info":
        say("UNKNOWN key")
    elif command in ("BEGIN", "TURN", "BOARD"):
        if command == "TURN":
            stones.append(tuple(map(int, rest.split(","))))
        while command == "BOARD" and (stone := sys.stdin.buffer.readline().decode().strip()) != "DONE":
            print(stone, file=sys.stderr) if quirk == "echo" else None
            stones.append(tuple(map(int, stone.split(",")[:2])))
        move()
