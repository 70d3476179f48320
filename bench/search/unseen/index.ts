import { archive } from './archive.ts';
import { subjectFrom, type UnseenSubject } from './kit.ts';
import { offboarding } from './offboarding.ts';
import { payroll } from './payroll.ts';
import { pharmacy } from './pharmacy.ts';

/** Held-out subjects, written without sight of the search. Whoever tunes the search should not read their files. */
export function unseenSubjects(): UnseenSubject[] {
  return [subjectFrom(pharmacy), subjectFrom(payroll), subjectFrom(archive), subjectFrom(offboarding)];
}
