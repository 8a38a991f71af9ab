package pdf

// The tests of whole books import package build, and so live outside this one.
var (
	WriteFile      = writeFile
	RunProgram     = runProgram
	ExtractText    = extractText
	FindViolations = findViolations
)
