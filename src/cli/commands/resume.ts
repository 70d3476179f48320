import { membershipOf, storedCells } from '../../campaign/batch/cells.ts';
import { UsageError } from '../../record/errors.ts';
import type { Subject } from '../../record/settings.ts';
import { fingerprintOf } from '../../suite/fingerprint.ts';
import { runAndReport } from '../campaign-run.ts';
import { defineCommand } from '../command.ts';
import { limitFlags, limitsFrom } from '../flags/limits.ts';
import { dbFlag, gateFlags, jsonFlag, outDirFlag } from '../flags/output.ts';
import { queueFlags } from '../flags/queue.ts';
import { textFlag } from '../flags/values.ts';
import { withStore } from '../stores.ts';
import { baseUrlFor, providerFor } from '../subject.ts';
import { loadSuite, suiteReference } from '../suites.ts';
import { withWorkers } from '../workers.ts';

const flags = {
  suite: textFlag('Where the suite file is now, if it has moved'),
  model: textFlag('Must be the model that the campaign began with'),
  'base-url': textFlag('Where that model is served now, if it has moved'),
  ...limitFlags,
  ...queueFlags,
  ...gateFlags,
  ...dbFlag,
  ...outDirFlag,
  ...jsonFlag,
};

export default defineCommand<typeof flags, { name: string }>(flags, (args) =>
  withStore(args.db, { create: false }, async (store) => {
    const cells = store.names().includes(args.name) ? [] : storedCells(store, args.name);
    if (cells.length > 0) return (await import('../batch/resume.ts')).resumeBatch(store, cells, args);
    const campaign = store.campaign(args.name);
    const { kind, settings } = campaign.row;
    const refuse = (why: string): UsageError => new UsageError(`Cannot resume ${args.name}: ${why}`);
    if (kind !== 'run') throw refuse('it is a comparison. Run the same compare command with the same --name.');
    if (args.model !== undefined && args.model !== settings.subject.model) {
      throw refuse(`it began with the model ${settings.subject.model}, not ${args.model}. Start a new campaign.`);
    }
    const subject: Subject = {
      ...settings.subject,
      suite: args.suite === undefined ? settings.subject.suite : suiteReference(args.suite),
      baseUrl: settings.subject.baseUrl === null ? null : baseUrlFor(args['base-url'] ?? settings.subject.baseUrl),
    };
    const loaded = await loadSuite(subject.suite);
    if (fingerprintOf(loaded.suite) !== subject.suiteDigest) {
      throw refuse(
        `the suite ${subject.suite} has changed since it began. Restore the suite, or start a new campaign.`,
      );
    }
    const limits = limitsFrom(args, settings.limits);
    const gate = { failOn: args['fail-on'] ?? settings.gate.failOn, strict: args.strict ?? settings.gate.strict };
    const provider = await providerFor(subject, loaded.suite, limits, membershipOf(campaign)?.keyVariable ?? undefined);
    const release = campaign.lock();
    try {
      campaign.update({ settings: { ...settings, subject, limits, gate } });
      if (subject.baseUrl !== settings.subject.baseUrl) {
        campaign.addNotes([`The model was reached at ${settings.subject.baseUrl}, and later at ${subject.baseUrl}.`]);
      }
      return await withWorkers(args, { campaign: args.name, suite: loaded.suite }, (workers) =>
        runAndReport({ campaign, loaded, provider, ...workers }, args),
      );
    } finally {
      release();
    }
  }),
);
