// Lets spar play a game in C#. Copy it into the project. See docs/engines.md.
// It needs Json.NET, which is the package com.unity.nuget.newtonsoft-json in Unity.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

public sealed class SparMatch {
    static readonly Encoding Utf8 = new UTF8Encoding(false);
    // Unity sends Console.Out to its log, so these go round it.
    static readonly TextReader Input = new StreamReader(Console.OpenStandardInput(), Utf8);
    static readonly TextWriter Output = new StreamWriter(Console.OpenStandardOutput(), Utf8);

    public long Seed;
    public JObject Params;
    // For each seat, the name of one of the game's own bots, or null where spar plays.
    public string[] Seats;

    // Answers spar's hello with the game's name, seats and so on, and yields each match.
    public static IEnumerable<SparMatch> All(object hello) {
        for (string line; (line = Input.ReadLine()) != null;) {
            JObject message = JObject.Parse(line);
            if (message.Value<string>("type") == "hello") {
                Send(hello);
            } else if (message.Value<string>("type") == "match") {
                yield return message.ToObject<SparMatch>();
            }
        }
    }

    // The seed in 31 bits. System.Random would begin nearby seeds with like numbers.
    public int ShortSeed() {
        ulong mixed = unchecked((ulong)Seed * 0x9e3779b97f4a7c15);
        return (int)(unchecked((mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15) >> 33);
    }

    // Asks spar for a seat's action. Show it only what that seat may know.
    public string Act(int seat, IEnumerable<string> legal, object features, object view = null) {
        Send(new { type = "act", seat, legal, features, view });
        string line = Input.ReadLine();
        if (line == null) {
            Environment.Exit(0);
        }
        return JObject.Parse(line).Value<string>("action");
    }

    // Gives each seat's score, from 0 to 1, and its metrics.
    public void Finish(double[] scores, object[] metrics = null, string end = null,
                       int? ticks = null) {
        var seats = scores.Select((score, seat) => new { score, metrics = metrics?[seat] });
        Send(new { type = "result", seats, end, ticks });
    }

    static void Send(object message) {
        Output.Write("\n" + JsonConvert.SerializeObject(message) + "\n");
        Output.Flush();
    }
}
