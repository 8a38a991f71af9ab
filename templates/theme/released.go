package theme

// RenamedFunctions maps the released name of a function, which a project's scripts may call, to its current name.
var RenamedFunctions = map[string]string{
	"all": "queryAll", "cellsOf": "getEntryCells", "chanceOf": "formatChance", "chartOf": "renderHistogram",
	"covers": "coversTotal", "cutNear": "findCutOffset", "diceList": "readDiceList", "excerptOf": "selectExcerpt",
	"explain": "explainFigure", "facesOf": "getFaces", "fieldOf": "getField",
	"figureSections": "renderFigureSections", "fold": "foldText", "followReader": "updateCurrentSection",
	"highlightArrival": "highlightPendingQuery", "leftToRight": "isolateLeftToRight", "make": "createElement",
	"markEntry": "highlightEntry", "markMore": "updateOverflowAttributes", "nameOf": "normalizeName",
	"numeral": "formatNumber", "oddsOf": "getOdds", "offerPictures": "addCacheImagesButton", "on": "delegateEvent",
	"phraseOf": "normalizePhrase", "pinnedWidth": "measurePinnedColumn", "placeOf": "findValueIndex",
	"randomBelow": "getRandomInteger", "restoreSheet": "renderSheet", "roll": "rollDice",
	"sectionBeingRead": "findCurrentSectionLink", "showFaces": "renderFaces", "showFault": "showFieldError",
	"showScheme": "updateSchemeButtons", "showSheet": "renderSheet", "sourcesOfFolded": "mapFoldedOffsets",
	"spoken": "getSpokenText", "tellOfSheet": "showSheetStatus", "termsOf": "parseTerms",
	"throwHandful": "rollTerm", "topOf": "getHeadingTop", "vocabularyOf": "countWords",
	"weighUses": "countOccurrences", "wordsOf": "splitWords", "worthOf": "getDieValue",
}

// RemovedFunctions lists the released functions that have no equivalent.
var RemovedFunctions = []string{
	"carryOver", "enter", "isOneSlip", "matchClass", "rankSections", "replaceEntries", "respell", "resultOf",
	"scoreEntry", "sheetKey", "sheetValues", "showInput", "showWorking", "storeEntries", "workingAt",
}
