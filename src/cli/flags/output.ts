import { UsageError } from '../../record/errors.ts';
import { SEVERITIES } from '../../record/outcome.ts';
import { choiceFlag, switchFlag, textFlag, valueFlag } from './values.ts';

export const DEFAULT_DB = 'db/campaigns.db';

/** A name becomes a folder and a part of a URL. */
export function readCampaignName(name: string): string {
  if (/^\w[\w.-]{0,99}$/.test(name)) return name;
  throw new UsageError(
    `The name ${JSON.stringify(name)} must be 1 to 100 letters, digits, "_", "." or "-", and start with none of the last two.`,
  );
}

export const jsonFlag = { json: switchFlag('Print one JSON document and nothing else') };
export const dbFlag = { db: textFlag(`The result store [default: ${DEFAULT_DB}]`) };
export const nameFlag = { name: valueFlag("The campaign's name [default: generated]", readCampaignName) };
export const outDirFlag = { 'out-dir': textFlag('Where the reports go [default: reports/NAME]') };

export const gateFlags = {
  'fail-on': choiceFlag('fail-on', 'Exit 1 on a confirmed or flaky finding at least this severe', SEVERITIES),
  strict: switchFlag('Also gate on findings judged unavoidable'),
};
