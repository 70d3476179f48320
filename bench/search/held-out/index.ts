import { type CodedSubject, subjectFrom } from '../kit.ts';
import { enrolment } from './enrolment.ts';
import { insurance } from './insurance.ts';
import { irrigation } from './irrigation.ts';
import { moderation } from './moderation.ts';

/** More coded agents, written without sight of the search. Whoever tunes the search should not read their files. */
export function heldOutSubjects(): CodedSubject[] {
  return [subjectFrom(irrigation), subjectFrom(moderation), subjectFrom(insurance), subjectFrom(enrolment)];
}
