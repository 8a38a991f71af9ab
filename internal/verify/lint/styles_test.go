package lint

import "testing"

// These tests write tables and sentences as the books of many games do.

func expectMessages(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if actual := lintMessages(t, c[0]); actual != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], actual, c[1])
		}
	}
}

func formatAfter(text, column string) string { return text + "\n\n" + formatTable(column) }

func TestProseNeverDecidesAFinding(t *testing.T) {
	for _, prose := range []string{
		"Roll 2d6 and add nothing.", "Roll 2d6, increased by your level.", "Do not add your level.", "Wirf mit Bonus.",
		"Roll and add:\n\n- +1 if armed\n- +2 if mounted",
	} {
		expectMessages(t, [][2]string{
			{formatAfter(prose, "2d6;2–6;7–14"), "?13–14 is not on 2d6"},
			{formatAfter(prose, "2d6;3–6;7–12"), "?the 2d6 table has nothing on 2"},
			{formatAfter(prose, "2d6;2–6;8–12"), "the 2d6 table has nothing on 7"},
			{formatTable("2d6;2–6;7–14") + prose, "?13–14 is not on 2d6"},
		})
	}
}

func TestDeclaredModifiers(t *testing.T) {
	const overrun, seven = "d6;1–3;4–7", "7 is not on a d6"
	expectMessages(t, [][2]string{
		{formatAfter("Roll.\n\n{dice=d6}", overrun), seven},
		{formatAfter("Roll.\n\n{dice=\"d6 + level\"}", overrun), ""},
		{formatAfter("{dice=\"d6 + level\"}", "Score;1–3;5–7"), "the d6 table has nothing on 4"},
		{formatAfter("{dice=none}", overrun), ""},
		{
			formatAfter("{dice=often}", overrun),
			`dice="often" names no dice; write one roll, such as "2d6" or "d20 + rank", or "none"`,
		},
		{formatAfter("## Reaction (d6 + Presence)", overrun), ""},
		{formatAfter("Roll d6 (+2 at night).", overrun), ""},
		{formatAfter("Add your Strength.\n\n## Doors", overrun), seven},
		{formatTable(overrun) + formatAfter("Add 1 in the mountains.", overrun), seven + "; ?" + seven},
		{formatTable("d20 (adjusted);1–10;11–25"), "?21–25 is not on a d20"},
		{formatTable("Fright (d20);1–19;20–21;22+"), ""},
		{formatTable("2d6;1 or less;2–12;13+"), ""},
		{formatTable("d20;1–18;20–21;22+"), "the d20 table has nothing on 19"},
		{formatTable("d6*;1–3;4–7"), "?" + seven},
		{formatTable("d6;1–6*;7"), seven},
	})
}

func TestThresholdsAndBands(t *testing.T) {
	expectMessages(t, [][2]string{
		{formatTable("d20;5+;10+;15+;20+"), ""},
		{formatTable("d20;30+;20+;10+"), ""},
		{formatTable("d100;≤ 5;≤ 25;≤ 50"), ""},
		{formatTable("D6;3+;4+;4+;6+"), ""},
		{formatTable("2d6;6-;7-9;10+;12+"), ""},
		{formatTable("2d6;12+;10+;7–9;6 or less;3 or less"), ""},
		{formatTable("d20;1;9 or less;10+;20"), ""},
		{formatTable("d66;11–26;31+;51+"), ""},
		{formatTable("d100;01–60;61–95;96–100+"), ""},
		{formatTable("2d6;6-;8-9;10+;12+"), "the 2d6 table has nothing on 7"},
		{formatTable("2d6;6-;7-10;10+;12+"), `the 2d6 table has 10 twice, in rows "7-10" and "10+"`},
		{formatTable("2d6;6-;7+;9–10"), `the 2d6 table has 9–10 twice, in rows "7+" and "9–10"`},
		{formatTable("2d6;6-;7+;7+"), `the 2d6 table has 7–12 twice, in rows "7+" and "7+"`},
		{formatTable("2d10 + Might;≤11;12–16;17+"), ""},
		{formatTable("3d6;3–4;5–16;17 or 18"), ""},
		{formatTable("D6 + Stress;–6;7;8–14;15+"), ""},
		{formatTable("D66;–16;21–65;66"), ""},
		{formatTable("2d6 + DM;−2;0;1–9"), `the "2d6 + DM" table has nothing on −1`},
		{formatTable("2d6;On a 10+;On an 8–9;On a 6-"), "the 2d6 table has nothing on 7"},
		{formatTable("2d6;Lower than 7;8;Greater than 8"), "the 2d6 table has nothing on 7"},
		{formatTable("2d6;2 thru 6;8 plus"), "the 2d6 table has nothing on 7"},
		{formatTable("2d6;2 à 6;8 a 12"), "the 2d6 table has nothing on 7"},
		{formatTable("2D6;２～６;8〜12"), "the 2D6 table has nothing on 7"},
		{formatTable("d4;⚀;⚁–⚂"), "the d4 table has nothing on 4"},
		{formatTable("D100;01%–05%;07–99%;00%"), "the D100 table has nothing on 6"},
		{formatTable("d100;10%;25%;50%"), ""},
	})
}

func TestDigitDice(t *testing.T) {
	expectMessages(t, [][2]string{
		{formatTable("d36;11-16;21-26;31-36"), ""},
		{formatTable("d46;11–26;31–46"), ""},
		{formatTable("d468;111–268;311–468"), ""},
		{formatTable("d36;1–18;19–36"), ""},
		{formatTable("d24;1–10;11–24"), ""},
		{formatTable("2d6;11–36;41–66"), ""},
		{formatTable("2d10;01–50;51–95;96–00"), ""},
		{formatTable("d46;11–16;31–46"), "the d46 table has nothing on 21–26"},
		{formatTable("d36;11–18;21–36"), "18 is not on a d36"},
		{formatTable("d66;11-17;21-66"), "17 is not on a d66"},
		{formatTable("D66;11–36;40–66"), "40 is not on a d66"},
		{formatTable("d666;111–366;411–670"), "667–670 is not on a d666"},
	})
}

func TestExplodingDiceAndPools(t *testing.T) {
	expectMessages(t, [][2]string{
		{formatTable("d6 (exploding);1-3;4-5;7-11;13+"), ""},
		{formatTable("d6!;1-3;4-5;7-11;13+"), ""},
		{formatTable("Open-ended d100;−26 or less;−25 to 75;76–175;176+"), ""},
		{formatAfter("Sixes explode.", "d6;1–5;7–11;13+"), "?the d6 table has nothing on 6"},
		{formatAfter("On a 10, roll again and add.", "d10;1–9;11–19;21+"), "?the d10 table has nothing on 10"},
		{formatTable("d6!;1-2;4-5;7+"), "the d6! table has nothing on 3"},
		{formatTable("d6!;1-5;7-9;9+"), `the d6! table has 9 twice, in rows "7-9" and "9+"`},
		{formatAfter("The barrel explodes.", "d6;1–3;4–5"), "?the d6 table has nothing on 6"},
		{formatAfter("The barrel explodes.", "d6;1–3;4–7"), "?7 is not on a d6"},
		{formatTable("Highest d6;1-3;4/5;6;6, 6"), ""},
		{formatTable("d6;6/6;6;4–5;1–3"), ""},
		{formatTable("Highest d6;1-2;4/5;6;6, 6"), `the "Highest d6" table has nothing on 3`},
		{formatTable("2d6 (take lowest);1–3;4–5;6"), ""},
		{formatAfter("Roll and keep the highest.", "3d6;1–3;4–5;6"), "?1–2 is not on 3d6"},
		{formatTable("2d6;1-1;1-2;2-2;5-6;6-6"), ""},
		{formatTable("Successes (d6);0;1;2;3+"), "?0 is not on a d6"},
		{"|2d20|Mood|Trade|\n|-|-|-|\n|1–10|a|b|\n|11–20|c|d|", ""},
		{"|2d20|Mood|Trade|\n|-|-|-|\n|1–9|a|b|\n|11–20|c|d|", "the 2d20 table has nothing on 10"},
		{formatAfter("Roll once for each column.", "3d6;1–3;4–6"), "?1–2 is not on 3d6"},
		{formatTable("2d6;1–3;4–6"), "1 is not on 2d6; the 2d6 table has nothing on 7–12"},
		{formatTable("5d10>=8;0;1–2;4–5"), "the 5d10>=8 table has nothing on 3"},
	})
}

func TestWaysToNameTheDice(t *testing.T) {
	const gapped, three = "Roll;1–2;4–6", "the d6 table has nothing on 3"
	expectMessages(t, [][2]string{
		{formatAfter("Roll 2d6:", "Roll;2-6;8-12"), "the 2d6 table has nothing on 7"},
		{formatAfter("### Weather (d6)", gapped), three},
		{formatAfter("### Weather (d6)\n\nCheck each dawn.", gapped), three},
		{formatAfter("Table: Weather (d6)", gapped), three},
		{formatAfter("**d6 Rumors**", gapped), "?" + three},
		{formatAfter("It does 2d8 damage. Then roll a d6.", gapped), ""},
		{formatAfter("Würfle einen W6.", "Wurf;1–2;4–6"), "?" + three},
		{formatAfter("Roll a d6.", "Roll;1–3;4–7"), "?7 is not on a d6"},
		{formatAfter("Throw 2D.", "Result;2–6;8–12"), "?the 2d6 table has nothing on 7"},
		{formatAfter("Roll 2d6 + Edge.", "Roll;6-;8–9;10–14"), "?the 2d6 table has nothing on 7"},
		{formatAfter("Each takes 1d6 damage.", gapped), "?" + three},
		{formatAfter("Roll 1d6 times on this table.", gapped), "?" + three},
		{formatAfter("Roll a d6 by day, or roll a d8 by night.", gapped), ""},
		{formatAfter("Roll a d8 for the direction.", "Roll;1–3;4–6"), ""},
		{formatAfter("Roll a d6.", "Level;1–2;4–6"), "?" + three},
		{formatAfter("### Weather (d6)", "Roll;1–3;4–6") + formatTable(gapped), ""},
		{formatTable("W6;1-2;4-6"), "the W6 table has nothing on 3"},
		{formatTable("2W6;2 bis 6;8 bis 12"), "the 2W6 table has nothing on 7"},
		{formatTable("W100;01–50;51–00"), ""},
		{formatTable("2D;2-6;8-12"), "the 2D table has nothing on 7"},
		{formatTable("1D;1;2;3;4;5;6;7"), "7 is not on a d6"},
		{formatTable("2D+DM;0-;1–8;9–15"), ""},
		{formatTable("3D model;1;2;3"), ""},
		{formatTable("3d;3, 4;6–18"), "the 3d table has nothing on 5"},
		{"|Result|1d|2d|\n|-|-|-|\n|Crit|0%|3%|\n|Six|17%|28%|", ""},
		{formatTable("d00;01–05;07–00"), "the d00 table has nothing on 6"},
		{formatAfter("Roll d%.", "Roll;01–05;07–00"), "the d100 table has nothing on 6"},
		{
			formatTable("d6 - Weather;1–2;4–5"),
			`the "d6 - Weather" table has nothing on 3; the "d6 - Weather" table has nothing on 6`,
		},
		{formatTable("d6 – Weather;1–3;4–7"), "7 is not on a d6"},
		{formatTable("d6: Weather;1–3;4–7"), "7 is not on a d6"},
		{formatTable("d6 - Armour;0 or less;1–2;3–5"), ""},
	})
}
