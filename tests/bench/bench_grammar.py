"""The grammar of translations beside the exact solver, on the four aircraft."""

from measure import abg, report


def main() -> None:
    print("solve: processor time of the exact solver, as a multiple of --method lg's, compiling included")
    for game in "air_combat_2d", "air_combat_3d":
        estimate = abg("solve", game, "--method", "lg")
        exact = abg("solve", game, "--threads", 1)
        report(game, [exact.processor / estimate.processor], "x", least=1)


if __name__ == "__main__":
    main()
