import hulls from "./hulls.json";

export enum Tide { Ebb, Slack, Flood }

export const boats: { name: string; hold: number; speed: number }[] = hulls;
export const bribe = (cargo: number): number => Math.ceil(cargo / 4);
export const tideBonus = new Map([["Ebb", -10], ["Flood", 20]]);
export const crewSize = 3;

export class Captain {
  constructor(public nerve: number) {}
  get limit(): number { return this.nerve * 2; }
  dares(risk: number): boolean { return risk <= this.limit; }
}
