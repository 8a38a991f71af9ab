// The tables of the screen, in the many shapes that a game's code gives them.
export const CIRCUMSTANCE_CAP = 40;
export const DIFFICULTY = { easy: 2, average: 1, difficult: 0.5 };
export const CIRCUMSTANCES = { overwhelming: 30, favorable: 20, slightlyGood: 10, neutral: 0, slightlyBad: -10, unfavorable: -20, severe: -30 };

export function resultBands(chance) {
  return { critical: Math.ceil(chance / 20), special: Math.ceil(chance / 5), fumble: Math.min(100, 101 - Math.ceil((101 - chance) / 20)) };
}

export const PANIC = [
  { label: "Steady", penalty: 0 }, { label: "Rattled", penalty: 0 }, { label: "Shaken", penalty: -5 },
  { label: "Losing it", penalty: -10 }, { label: "Overwhelmed", penalty: -20 }, { label: "Broken", penalty: -20 },
];
export const TALK_DOWN = { critical: -2, special: -2, success: -1, failure: 0, fumble: 1 };
export const COHERENCE_BANDS = [
  { id: "anchored", min: 8, max: 10, all: 0, communication: 0 },
  { id: "loose", min: 5, max: 7, all: 0, communication: -5 },
  { id: "adrift", min: 3, max: 4, all: -5, communication: -10 },
  { id: "unmoored", min: 1, max: 2, all: -10, communication: -20, ownReturn: -30 },
  { id: "displaced", min: 0, max: 0, all: -20, communication: -30 },
];
export const COHERENCE_LOSS = { fumbledCrossing: 1, paradox: 1, crossingTech: 1, brokeLocalLaw: 1, overstay: 1, metYourself: 2, killedDuplicate: 3 };
export const REACTION_MODS = new Map([["aimed", 2], ["prone", -1], ["surprised", -3]]);
export const DEFENCE_PENALTIES = [0, -30, -60, -90];
export const RANK = Object.freeze({ CRITICAL: 3, SPECIAL: 2, SUCCESS: 1, FAILURE: 0, FUMBLE: 0 });

export const combat = {
  ranges: {
    short: { label: "GAME.Range.Short", toHit: 0 }, medium: { label: "GAME.Range.Medium", toHit: -10 },
    long: { label: "GAME.Range.Long", toHit: -30 }, extreme: { label: "GAME.Range.Extreme", toHit: -50 },
    beyond: { label: "GAME.Range.Beyond", toHit: null },
  },
  shots: { aimed: 20, partialCover: -30, secondShot: -20, pairedMainHand: -20, pairedOffHand: -40, pairedTrained: -20, sustainedPerRound: 10, sustainedMax: 30 },
  fireModes: [["slow", 10], ["single", 0], ["fast", 0], ["rapid", 0], ["beam", 5]],
  bursts: {
    short: { rounds: 3, penalty: 10, hits: { success: 1, special: 2, critical: 3 } },
    long: { rounds: 6, penalty: 20, hits: { success: 2, special: 4, critical: 5 } },
    full: { rounds: 10, penalty: 30, hits: { success: 3, special: 5, critical: 7 } },
  },
};

export const DAMAGE_MODIFIERS = [
  { upTo: 8, formula: "-1d6" }, { upTo: 16, formula: "-1d3" }, { upTo: 24, formula: "0" }, { upTo: 32, formula: "1d3" },
  { upTo: 40, formula: "1d6" }, { upTo: 50, formula: "2d6" }, { upTo: 60, formula: "3d6" }, { upTo: 70, formula: "4d6" }, { upTo: 80, formula: "5d6" },
];
export const HIT_LOCATIONS = {
  head: { melee: [19, 20], ranged: [20, 20], hpShare: 0.4 },
  chest: { melee: [12, 12], ranged: [11, 15], hpShare: 0.5 },
  abdomen: { melee: [9, 11], ranged: [7, 10], hpShare: 0.42 },
  leftArm: { melee: [16, 18], ranged: [18, 19], hpShare: 0.35 },
  rightArm: { melee: [13, 15], ranged: [16, 17], hpShare: 0.35 },
  leftLeg: { melee: [5, 8], ranged: [4, 6], hpShare: 0.42 },
  rightLeg: { melee: [1, 4], ranged: [1, 3], hpShare: 0.42 },
};
export const majorWoundThreshold = (hp) => Math.ceil(hp / 2);
export const MAJOR_WOUNDS = {
  1: { name: "Concussed", penalties: { all: -20 } },
  2: { name: "Winded", penalties: { physical: -20 } },
  3: { name: "Bleeding", bleed: 1 },
  4: { name: "Manipulation", penalties: { manipulation: -30 } },
  5: { name: "Mobility", penalties: { physical: -30 } },
  6: { name: "Deep bleeding", bleed: 2 },
  7: { name: "Sensory", penalties: { perception: -40 }, sight: { manipulation: -40 }, hearing: { communication: -40 } },
  8: { name: "Broken", arm: { manipulation: -30 }, leg: { physical: -30 } },
  9: { name: "Crippling", mov: 1 },
  10: { name: "Catastrophic", mov: 1 },
};
export const EXTRACTION = {
  critical: { out: true, clock: -1 }, special: { out: true, clock: 0 }, success: { out: true, clock: 0 },
  failure: { out: true, clock: 1 }, fumble: { out: false, clock: 1 },
};
export const RETURN_CLOCK = [
  { difficulty: "average", modifier: 0 }, { difficulty: "average", modifier: -10 },
  { difficulty: "difficult", modifier: -20 }, { difficulty: "difficult", modifier: -30 },
];
export const RETURN_COST = { success: 0, failure: 1, fumble: 1 };
export const ARTS = [
  { name: "Thread", cost: 1, pushedCost: 2, pool: { min: 5, max: 10 } }, { name: "Echo", cost: 1, pushedCost: 2, pool: { min: 5, max: 10 } },
  { name: "Hollow", cost: 1, pushedCost: 2, pool: { min: 3, max: 4 } }, { name: "Witness", cost: 1, pushedCost: 2, pool: { min: 3, max: 4 } },
  { name: "Unmake", cost: 2, pushedCost: 3, pool: { min: 0, max: 2 } }, { name: "Ledger", cost: 2, pushedCost: 3, pool: { min: 0, max: 2 } },
];
export const PHASES = {
  briefing: { difficulty: "Easy", encounterChance: 5 }, approach: { difficulty: "Average", encounterChance: 15 },
  investigation: { difficulty: "Average", encounterChance: 30 }, confrontation: { difficulty: "Difficult", encounterChance: 60 },
  extraction: { difficulty: "Average", encounterChance: 25 },
};
export const STATION_HEAT = { helm: 1, guns: 2, sensors: 0, engines: -3, damageControl: 0, signals: 0, medical: 0, anchor: 2 };
export const HEAT_EFFECTS = { loud: { threshold: 4 }, blind: { threshold: 6 }, slow: { threshold: 8 } };
export const CRAFT_RANGES = { docked: 0, knife: 20, close: 10, standoff: -10, distant: -30, gone: null };

// The values of "Who goes first" and of "Talking down", about something else.
export const FARES = { tram: 42, ferry: 83, airship: 100 };
export const WEATHER = [-2, -2, -1, 0, 1];
