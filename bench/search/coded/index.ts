import { type CodedSubject, subjectFrom } from '../kit.ts';
import { archive } from './archive.ts';
import { offboarding } from './offboarding.ts';
import { payroll } from './payroll.ts';
import { pharmacy } from './pharmacy.ts';

/** Agents written as ordinary code, judged from their world's state. The search is tuned on these. */
export function codedSubjects(): CodedSubject[] {
  return [subjectFrom(pharmacy), subjectFrom(payroll), subjectFrom(archive), subjectFrom(offboarding)];
}
