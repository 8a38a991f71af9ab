package colorspace

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

// readProfile returns the path and content of one of Ghostscript's profiles.
func readProfile(t *testing.T, name string) (path, content string) {
	t.Helper()
	path = testenv.RequireFile(t, "/usr/share/color/icc/ghostscript/"+name)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, string(data)
}

// compareWithLittleCMS converts random pixels with table and with transicc, and returns the mean and maximum difference
// in 8-bit levels.
func compareWithLittleCMS(t *testing.T, table *Table, args ...string) (mean, maximum float64) {
	t.Helper()
	scales := map[int]float64{1: 1, 3: 1, 4: 100.0 / 255} // transicc has CMYK in percent.
	random := rand.New(rand.NewPCG(1, 2))
	var input strings.Builder
	var actual []byte
	for range 500 {
		var src, dst [maxChannels]byte
		for i := range table.InputChannels {
			src[i] = byte(random.IntN(256))
			fmt.Fprint(&input, float64(src[i])*scales[table.InputChannels], " ")
		}
		input.WriteString("\n")
		table.Convert(dst[:], src[:])
		actual = append(actual, dst[:table.OutputChannels]...)
	}
	command := exec.Command(testenv.RequireProgram(t, "transicc"), append([]string{"-n", "-c0"}, args...)...)
	command.Stdin = strings.NewReader(input.String())
	output, err := command.Output()
	fields := strings.Fields(string(output))
	if err != nil || len(fields) != len(actual) {
		t.Fatalf("transicc gave %d values, expected %d: %v", len(fields), len(actual), err)
	}
	for i, field := range fields {
		expected, _ := strconv.ParseFloat(field, 64)
		difference := math.Abs(min(max(expected/scales[table.OutputChannels], 0), 255) - float64(actual[i]))
		mean, maximum = mean+difference/float64(len(fields)), max(maximum, difference)
	}
	t.Logf("%v: mean difference %.2f, maximum %.2f", args, mean, maximum)
	return mean, maximum
}

func TestConversionToSRGBMatchesLittleCMS(t *testing.T) {
	t.Parallel()
	for name, channels := range map[string]int{"a98.icc": 3, "rommrgb.icc": 3, "default_cmyk.icc": 4} {
		path, profile := readProfile(t, name)
		table, err := Source{Channels: channels, Profile: profile}.ToSRGB()
		if table == nil || err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if mean, maximum := compareWithLittleCMS(t, table, "-b", "-i"+path, "-o*sRGB"); mean > 0.6 || maximum > 8 {
			t.Errorf("%s differs by %.2f on average, and by up to %.2f", name, mean, maximum)
		}
	}
}

func TestChromaticitiesMatchTheEquivalentProfile(t *testing.T) {
	t.Parallel()
	adobeRGB := [4][2]float64{{0.3127, 0.3290}, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}
	table, _ := Source{Channels: 3, Gamma: 563.0 / 256, Chromaticities: adobeRGB}.ToSRGB()
	path, _ := readProfile(t, "a98.icc")
	if mean, _ := compareWithLittleCMS(t, table, "-i"+path, "-o*sRGB"); mean > 0.6 {
		t.Errorf("the mean difference is %.2f", mean)
	}
}

func TestUncalibratedCMYKResemblesAPressProfile(t *testing.T) {
	t.Parallel()
	table, _ := Source{Channels: 4}.ToSRGB()
	path, _ := readProfile(t, "default_cmyk.icc")
	if mean, _ := compareWithLittleCMS(t, table, "-t1", "-b", "-i"+path, "-o*sRGB"); mean > 12 {
		t.Errorf("the mean difference is %.2f", mean)
	}
}

func TestSRGBNeedsNoConversion(t *testing.T) {
	t.Parallel()
	_, profile := readProfile(t, "srgb.icc")
	for _, source := range []Source{
		{Channels: 3}, {Channels: 3, Profile: profile}, {Channels: 1, Gamma: 1 / 0.45455},
		{Channels: 3, Gamma: 1 / 0.45455, Chromaticities: srgbChromaticities},
	} {
		if table, err := source.ToSRGB(); table != nil || err != nil {
			t.Errorf("gamma %g with a profile of %d bytes is converted: %v", source.Gamma, len(source.Profile), err)
		}
	}
	if table, err := (Source{Channels: 3, Profile: profile[:200]}).ToSRGB(); table != nil || err == nil {
		t.Error("a truncated profile is accepted")
	}
}

func TestSeparationMatchesLittleCMSWithinTheInkLimit(t *testing.T) {
	t.Parallel()
	path, profile := readProfile(t, "default_cmyk.icc")
	unlimited, err := NewSeparation([]byte(profile), 400)
	if err != nil {
		t.Fatal(err)
	}
	if mean, _ := compareWithLittleCMS(t, unlimited.GetTable(), "-i*sRGB", "-o"+path); mean > 0.6 {
		t.Errorf("the mean difference is %.2f", mean)
	}
	limited, _ := NewSeparation([]byte(profile), 240)
	for color := range 1 << 18 {
		red, green, blue := uint8(color>>12*3), uint8(color>>6&63*3), uint8(color&63*3)
		if total := limited.Convert(red, green, blue).Total(); total > 240 {
			t.Fatalf("%d %d %d takes %g%% of ink", red, green, blue, total)
		}
	}
	if white := limited.Convert(255, 255, 255); white != (Inks{}) {
		t.Errorf("white is %v", white)
	}
	_, rgbProfile := readProfile(t, "srgb.icc")
	if _, err := NewSeparation([]byte(rgbProfile), 240); err == nil || !strings.Contains(err.Error(), "RGB") {
		t.Errorf("an RGB profile gives %v", err)
	}
}
