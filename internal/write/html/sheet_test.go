package html_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"rulebook/internal/numeral"
	"rulebook/internal/testenv/browser"
	"rulebook/rules/custodians"
)

// window is the part of a browser that Chromium's and Firefox's drivers share.
type window interface {
	Navigate(url string)
	EvalStrings(expression string) []string
}

// fieldValues holds the text of fields, by label.
type fieldValues map[string]string

func (v fieldValues) set(label string, value any) { v[label] = fmt.Sprint(value) }

const findFieldScript = `((label) => document.querySelector('.field[aria-label="' + label + '"]'))`

func toJSON(value any) string {
	data, _ := json.Marshal(value) // The values are strings.
	return string(data)
}

func enterFields(w window, values fieldValues) {
	w.EvalStrings(`Object.entries(` + toJSON(values) + `).map(([label, value]) => {
		const control = ` + findFieldScript + `(label);
		control.value = value;
		control.dispatchEvent(new Event("change", {bubbles: true}));
		return label })`)
}

func readFields(w window, labels ...string) []string {
	return w.EvalStrings(toJSON(labels) + `.map(` + findFieldScript + `).map((control) =>
		control.type === "checkbox" ? String(control.checked) : control.value)`)
}

func expectFields(t *testing.T, w window, expected fieldValues) {
	t.Helper()
	labels := slices.Sorted(maps.Keys(expected))
	for i, actual := range readFields(w, labels...) {
		if numeral.ToHyphenMinus(actual) != numeral.ToHyphenMinus(expected[labels[i]]) {
			t.Errorf("%s is %q, expected %q", labels[i], actual, expected[labels[i]])
		}
	}
}

func clickElement(w window, selector string) {
	w.EvalStrings(fmt.Sprintf(`[document.querySelector(%q).click()].map(String)`, selector))
}

// fight is an agent's state, from which the Go rules compute what the sheet must show.
type fight struct {
	random           *rand.Rand
	agent            custodians.Character
	locationDamage   map[string]custodians.HitPoints
	wounds           []custodians.WoundForm
	panic, coherence int
}

func startFight(random *rand.Rand) (*fight, fieldValues) {
	f := &fight{random: random, locationDamage: map[string]custodians.HitPoints{}, coherence: custodians.MaxCoherence}
	entries, s := fieldValues{}, &f.agent.Scores
	for i, score := range []*int{&s.STR, &s.CON, &s.SIZ, &s.DEX, &s.INT, &s.POW, &s.CHA} {
		*score = 6 + random.IntN(14)
		entries.set(string(custodians.Characteristics()[i]), *score)
	}
	f.agent.OtherKg = 10 + random.IntN(50)
	entries.set("Kg carried", f.agent.OtherKg)
	for _, entry := range custodians.Skills() {
		if random.IntN(2) == 0 {
			rating := custodians.Rating{Skill: entry.Skill, Rating: 30 + random.IntN(76)}
			f.agent.Ratings = append(f.agent.Ratings, rating)
			entries.set(string(entry.Skill), rating.Rating)
		}
	}
	return f, entries
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// playRound applies a random blow and shock, and returns the entries that a player would change.
func (f *fight) playRound() fieldValues {
	woundLabels := []string{"First wound", "Second wound", "Third wound", "Fourth wound"}
	entries, location := fieldValues{}, pick(f.random, custodians.Locations())
	blow := custodians.HitPoints(1 + f.random.IntN(9))
	f.locationDamage[location.Name] += blow
	entries.set(location.Name+" damage", int(f.locationDamage[location.Name]))
	if f.agent.HitPoints().IsMajorWound(blow) && len(f.wounds) < len(woundLabels) {
		wound := pick(f.random, custodians.ListWoundForms()[1:])
		entries[woundLabels[len(f.wounds)]], f.wounds = wound.Name, append(f.wounds, wound)
	}
	f.panic = min(f.panic+f.random.IntN(2), custodians.MaxPanic())
	f.coherence = custodians.LoseCoherence(f.coherence, f.random.IntN(4))
	entries.set("Panic", f.panic)
	entries.set("Coherence", f.coherence)
	return entries
}

func (f *fight) listEffects() (effects []custodians.Effect) {
	for _, wound := range f.wounds {
		effects = append(effects, wound.Effect)
	}
	for _, location := range custodians.Locations() {
		state := location.Part.State(f.agent.HitPoints(), f.locationDamage[location.Name])
		effects = append(effects, location.Part.Effect(state))
	}
	return effects
}

func (f *fight) computeChance(skill custodians.SkillEntry, difficulty custodians.Difficulty,
	circumstances, modifier int,
) int {
	return skill.Chance(f.agent.Rating(skill.Skill), difficulty, circumstances, modifier,
		f.agent.Load().Penalty(skill.Category), custodians.InjuryPenalty(skill.Category, f.listEffects()...),
		custodians.PanicAt(f.panic).Penalty, custodians.CoherenceBandAt(f.coherence).Penalty(skill.Category))
}

func (f *fight) computeSheet() fieldValues {
	expected, totalDamage := fieldValues{}, custodians.HitPoints(0)
	for _, location := range custodians.Locations() {
		totalDamage += f.locationDamage[location.Name]
		expected.set(location.Name+" state", location.Part.State(f.agent.HitPoints(), f.locationDamage[location.Name]))
	}
	remaining := f.agent.HitPoints().After(totalDamage)
	expected.set("Hit points left", int(remaining))
	expected.set("Condition", remaining.Condition())
	expected.set("Bleeding", int(custodians.Combine(f.listEffects()...).Bleeding))
	expected.set("MOV", custodians.MOV(f.agent.Load(), f.listEffects()...))
	expected.set("Points left", custodians.ScorePoints-f.agent.Scores.Total())
	for _, skill := range custodians.Skills() {
		bands := custodians.BandsFor(f.computeChance(skill, custodians.Average, 0, 0))
		for name, roll := range map[string]int{
			"critical": bands.Critical, "special": bands.Special, "success": bands.Success, "fumble": bands.Fumble,
		} {
			expected[string(skill.Skill)+", "+name] = fmt.Sprintf("%02d", roll%100)
		}
	}
	return expected
}

// rollSkill taps a random skill, and checks its chance and the result of whatever the page rolled.
func (f *fight) rollSkill(t *testing.T, w window) {
	t.Helper()
	skill, difficulty := pick(f.random, custodians.Skills()), pick(f.random, custodians.Difficulties())
	circumstances, modifier := 10*(f.random.IntN(13)-6), 5*(f.random.IntN(13)-6)
	enterFields(w, fieldValues{
		"Difficulty":      string(difficulty),
		"Circumstances":   strconv.Itoa(circumstances),
		"Other modifiers": strconv.Itoa(modifier),
	})
	w.EvalStrings(fmt.Sprintf(`[[...document.querySelectorAll(".roll-link")]
		.find((link) => link.textContent === %q).click()].map(String)`, skill.Skill))
	roll, err := strconv.Atoi(readFields(w, "Roll")[0])
	if err != nil {
		t.Fatal(err)
	}
	chance := f.computeChance(skill, difficulty, circumstances, modifier)
	expectFields(t, w, fieldValues{
		"Chance": strconv.Itoa(chance), "Result": string(custodians.BandsFor(chance).Result(roll)),
	})
}

func TestRandomFightsMatchTheGoRules(t *testing.T) {
	t.Parallel()
	const fightCount, roundCount = 4, 6
	play := func(t *testing.T, w window, seed uint64) {
		w.Navigate(buildSite(t, getCustodiansPath(t)).fileURL(t) + "character-sheet.html")
		random := rand.New(rand.NewPCG(seed, 27))
		for range fightCount {
			clickElement(w, ".new-sheet")
			f, entries := startFight(random)
			enterFields(w, entries)
			for range roundCount {
				enterFields(w, f.playRound())
				expectFields(t, w, f.computeSheet())
				f.rollSkill(t, w)
			}
		}
	}
	t.Run("Chromium", func(t *testing.T) { play(t, browser.Open(t), 1) })
	t.Run("Firefox", func(t *testing.T) { play(t, browser.OpenFirefox(t), 2) })
}

func TestScreenCalculator(t *testing.T) {
	t.Parallel()
	tab := browser.Open(t)
	tab.Navigate(buildSite(t, getCustodiansPath(t)).fileURL(t) + "gm-screen.html")
	enterFields(tab, fieldValues{"Skill": "Pilot"})
	expectFields(t, tab, fieldValues{"Chance": "1"})
	enterFields(tab, fieldValues{"Skill": "Firearm", "Range": "Long"})
	expectFields(t, tab, fieldValues{"Chance": "5"})
	enterFields(tab, fieldValues{"Rating": "60"})
	stubRandom(tab, 5)
	tab.Click(".roll-calculator")
	expectFields(t, tab, fieldValues{"Chance": "30", "Roll": "6", "Result": "special"})
	expectTrue(t, tab, `"blankSheet" in document.documentElement.dataset`)
	tab.Click(".reset-calculator")
	expectFields(t, tab, fieldValues{"Skill": "", "Range": "", "Rating": "", "Chance": ""})
	enterFields(tab, fieldValues{"Rating": "1"})
	expectFields(t, tab, fieldValues{"Chance": "1"})
}

// loadFile chooses a file that contains text in the toolbar, and returns the resulting status.
func loadFile(tab *browser.Tab, text string) []string {
	tab.RunScript(`{
		const transfer = new DataTransfer(), input = document.querySelector(".sheet-tools input");
		document.querySelector(".sheet-tools [role=status]").textContent = "";
		transfer.items.add(new File([` + toJSON(text) + `], "a.json"));
		input.files = transfer.files;
		input.dispatchEvent(new Event("change", {bubbles: true})) }`)
	tab.WaitUntil(`document.querySelector(".sheet-tools [role=status]").textContent`)
	return tab.ListTexts(".sheet-tools [role=status]")
}

func TestReleasedCharacterOpensComplete(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/released-character.json") // Saved from the site that 1ee9104 builds.
	if err != nil {
		t.Fatal(err)
	}
	var saved struct{ Fields map[string]any }
	if err := json.Unmarshal(file, &saved); err != nil {
		t.Fatal(err)
	}
	expected := fieldValues{}
	for name, value := range saved.Fields {
		expected.set(name, value)
	}
	tab := browser.Open(t)
	url := buildSite(t, getCustodiansPath(t)).fileURL(t) + "character-sheet.html"
	tab.Navigate(url)
	tab.RunScript(`localStorage.setItem("rulebook-sheet " + new URL(".", location).pathname + " character-sheet", ` +
		toJSON(toJSON(saved.Fields)) + `); sessionStorage.clear()`)
	tab.Navigate(url)
	expectFields(t, tab, expected)
	expectStrings(t, "stored", tab.ListTexts(".sheet-tools [role=status]"), "What you enter is kept on this device.")

	tab.Click(".new-sheet")
	expectStrings(t, "saved", loadFile(tab, string(file)), "Loaded a.json.")
	expectFields(t, tab, expected)
	expectTrue(t, tab, `!document.querySelector("[aria-invalid], .unused [data-entered]")`)
}

const smallSheet = `Name {{ field "Name" }} and STR {{ field "STR 3d6" }}

| Item |
|---|
{{ range list "A" "B" "C" -}}
| {{ field . }} |
{{ end -}}
{.repeating}
`

func TestNoCharacterIsLost(t *testing.T) {
	t.Parallel()
	tab := openWithSettings(t, "", smallSheet)
	url := browser.Eval[string](tab, "location.href")
	expectList := func(description string, expected ...string) {
		t.Helper()
		expectStrings(t, description, tab.ListTexts(".characters > option"), expected...)
	}
	tab.RunScript(`window.confirm = () => true`)
	enterFields(tab, fieldValues{"Name": "Anne", "STR": "9"})
	const other = `{"rulebook-sheet": 1, "book": %q, "document": "rulebook", "fields": {"Name": "Bo", "Luck": "3"}}`
	expectStrings(t, "another game", loadFile(tab, fmt.Sprintf(other, "U")), "a.json belongs to another book: U.")
	expectList("after a rejected file", "Anne")
	expectStrings(t, "a later edition", loadFile(tab, fmt.Sprintf(other, "T")),
		"Loaded a.json. These did not carry over: Luck (3)")
	expectList("after loading", "Anne", "Bo")
	enterFields(tab, fieldValues{"STR": "12"})
	expectTrue(t, tab, `Object.values(localStorage).some((item) => item.includes('"Luck":"3","STR":"12"'))`)

	tab.Click(".clear-sheet")
	expectList("after clearing", "Anne", "Unnamed")
	tab.Click(".sheet-action")
	expectFields(t, tab, fieldValues{"Name": "Bo", "STR": "12"})
	tab.Click(".delete-sheet")
	tab.Navigate(url)
	expectList("after deleting and reloading", "Anne")
	tab.RunScript(`{
		const select = document.querySelector(".characters");
		select.value = select.querySelector("optgroup option").value;
		select.dispatchEvent(new Event("change", {bubbles: true})) }`)
	expectList("after restoring", "Anne", "Bo")

	// Another tab opens Anne, which must not change this tab's character.
	tab.RunScript(`localStorage.setItem(Object.keys(localStorage).find((key) => key.startsWith("rulebook-open")), "")`)
	tab.Navigate(url)
	expectFields(t, tab, fieldValues{"Name": "Bo", "STR": "12"})
	tab.RunScript(`sessionStorage.clear()`)
	tab.Navigate(url)
	expectFields(t, tab, fieldValues{"Name": "Anne", "STR": "9"})
}

func TestRepeatingRowsLongEntriesAndDiceFields(t *testing.T) {
	t.Parallel()
	tab := openWithSettings(t, "", smallSheet)
	tab.Resize(360, 740)
	const visibleRowCount = `[...document.querySelectorAll("tbody tr")].filter((row) => row.checkVisibility()).length`
	expectTrue(t, tab, visibleRowCount+" === 1")
	enterFields(tab, fieldValues{"A": "a rope of forty feet, with a grapnel at one end and a bell at the other"})
	expectTrue(t, tab, visibleRowCount+" === 2")
	expectTrue(t, tab, `[`+findFieldScript+`("A")].every((e) => e.offsetHeight > 36 &&
		e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth)`)
	stubRandom(tab, 0, 2, 5)
	tab.Click(".roll-field")
	expectFields(t, tab, fieldValues{"STR": "10"})
	expectTrue(t, tab, "!"+formatIsVisible(".roll-field"))
}
