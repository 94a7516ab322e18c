export { Validator } from '@cfworker/json-schema';
export { JSONParser } from '@streamparser/json';
export { CsvError, parse as parseCsv } from 'csv-parse';
export { parse as parseCsvText } from 'csv-parse/sync';
