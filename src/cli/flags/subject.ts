import { APIS } from '../../record/model.ts';
import { choiceFlag, countFlag, switchFlag, textFlag } from './values.ts';

export const subjectFlags = {
  suite: textFlag('shop, weather or a suite file [default: faultsieve.config.*, else shop]'),
  model: textFlag("The model; sim:NAME for a simulated one [default: the suite's, else OPENAI_MODEL]"),
  'base-url': textFlag('An OpenAI-compatible endpoint; its key comes from OPENAI_API_KEY [default: OPENAI_BASE_URL]'),
  api: choiceFlag('api', 'The API that the built-in loop speaks', APIS),
  system: textFlag("Replace the system prompt with one of the suite's prompts, or a file"),
  'max-turns': countFlag('max-turns', 'Model turns in one trial [default: 12]', 1, 1000),
  'allow-real-writes': switchFlag('Let trials and their faults write to the servers that the suite gives by URL'),
};
