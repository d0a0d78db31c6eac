// A small game in C#. Two teams heave on a rope, and have to rest to get their breath back.
using System;
using System.Linq;

static class Tug {
    static readonly string[] Actions = { "rest", "pull", "heave" };

    static void Main() {
        var hello = new {
            name = "tug",
            seats = 2,
            @params = new { rounds = 12, heave = new { power = 5, breath = 3 } },
            agents = new[] { "steady", "wild" },
            actions = Actions,
            features = new[] { "breath", "lead" },
            metrics = new[] { "lead" },
        };
        foreach (SparMatch match in SparMatch.All(hello)) {
            Play(match);
        }
    }

    static string Choose(SparMatch match, int seat, string[] legal, int breath, int lead) {
        if (match.Seats[seat] == null) {
            return match.Act(seat, legal, new { breath, lead });
        }
        string wish = match.Seats[seat] == "wild" ? "heave" : "pull";
        return legal.Contains(wish) ? wish : "rest";
    }

    static void Play(SparMatch match) {
        var dice = new Random(match.ShortSeed());
        int[] costs = { -2, 1, match.Params.Value<int>("heave.breath") };
        int[] powers = { 0, 2, match.Params.Value<int>("heave.power") };
        int[] breath = { 4, 4 };
        int lead = 0;
        for (int turn = 0; turn < 2 * match.Params.Value<int>("rounds"); turn++) {
            int seat = turn % 2;
            int side = seat == 0 ? 1 : -1;
            string[] legal = Actions.Where((_, i) => costs[i] <= breath[seat]).ToArray();
            int pick =
                Array.IndexOf(Actions, Choose(match, seat, legal, breath[seat], side * lead));
            breath[seat] -= costs[pick];
            lead += side * dice.Next(powers[pick] + 1);
        }
        double score = 0.5 + Math.Sign(lead) / 2.0;
        match.Finish(new[] { score, 1 - score },
                     new object[] { new { lead }, new { lead = -lead } });
    }
}
