import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Files that take long, or mostly wait. Without an earlier run's times, Vitest goes by size and may start them last. */
const LONG = [
  /\/test\/(queue|quality|docs|browser)\//,
  /\/(commands?|resume|budget|shop|property|strategies|messages-sharing)\.test\.ts$/,
];

export class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const rank = ({ moduleId }: TestSpecification): number => (LONG.some((pattern) => pattern.test(moduleId)) ? 0 : 1);
    // A worker lives on only while the next file is of its project, so each project's files stay together.
    return sorted.sort((a, b) => a.project.name.localeCompare(b.project.name) || rank(a) - rank(b));
  }
}
