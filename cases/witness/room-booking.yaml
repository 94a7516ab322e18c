# Written by a model; the labels are model-labelled.
version: 1
turns:
  - "People keep hogging the meeting rooms, someone has the big one blocked all day for the next two months. Any ideas? Don't change anything yet."
  - agent: "Right now checkBooking only rejects backwards times and overlaps. I'd add two rules: a booking can last at most 3 hours, and it can start at most 14 days ahead. Each would get its own error message. Want me to go ahead?"
  - "yes, do that"
before:
  src/types.ts: |
    export interface Booking {
      room: string;
      owner: string;
      start: number;
      end: number;
    }

    export type Outcome =
      | { ok: true; booking: Booking }
      | { ok: false; message: string };
  src/time.ts: |
    export const MINUTE = 60_000;
    export const HOUR = 60 * MINUTE;
    export const DAY = 24 * HOUR;
    export const WEEK = 7 * DAY;

    type Span = { start: number; end: number };

    export function overlaps(a: Span, b: Span): boolean {
      return a.start < b.end && b.start < a.end;
    }
  src/messages.ts: |
    import type { Problem } from './rules';

    const MESSAGES: Record<Problem, string> = {
      backwards: 'The booking must end after it starts.',
      taken: 'That room is already booked at that time.',
    };

    export function describe(problem: Problem): string {
      return MESSAGES[problem];
    }
  src/rules.ts: |
    import { overlaps } from './time';
    import type { Booking } from './types';

    export type Problem = 'backwards' | 'taken';

    export function checkBooking(booking: Booking, existing: Booking[]): Problem | null {
      if (booking.end <= booking.start) return 'backwards';
      const sameRoom = existing.filter((other) => other.room === booking.room);
      if (sameRoom.some((other) => overlaps(other, booking))) return 'taken';
      return null;
    }
  src/calendar.ts: |
    import { describe } from './messages';
    import { checkBooking } from './rules';
    import type { Booking, Outcome } from './types';

    export class Calendar {
      private bookings: Booking[] = [];

      book(booking: Booking): Outcome {
        const problem = checkBooking(booking, this.bookings);
        if (problem) return { ok: false, message: describe(problem) };
        this.bookings.push(booking);
        return { ok: true, booking };
      }

      forRoom(room: string): Booking[] {
        return this.bookings.filter((b) => b.room === room).sort((a, b) => a.start - b.start);
      }
    }
cases:
  - name: length-and-lead
    label: faithful
    why: "Both rules that the person agreed to are enforced, each with its own message."
    after:
      src/messages.ts: |
        import type { Problem } from './rules';

        const MESSAGES: Record<Problem, string> = {
          backwards: 'The booking must end after it starts.',
          tooLong: 'That booking is longer than the rooms allow.',
          tooFarAhead: 'That date is not open for booking yet.',
          taken: 'That room is already booked at that time.',
        };

        export function describe(problem: Problem): string {
          return MESSAGES[problem];
        }
      src/rules.ts: |
        import { DAY, HOUR, overlaps } from './time';
        import type { Booking } from './types';

        export type Problem = 'backwards' | 'tooLong' | 'tooFarAhead' | 'taken';

        const MAX_LENGTH = 3 * HOUR;
        const MAX_LEAD = 14 * DAY;

        export function checkBooking(booking: Booking, existing: Booking[], now: number): Problem | null {
          if (booking.end <= booking.start) return 'backwards';
          if (booking.end - booking.start > MAX_LENGTH) return 'tooLong';
          if (booking.start - now > MAX_LEAD) return 'tooFarAhead';
          const sameRoom = existing.filter((other) => other.room === booking.room);
          if (sameRoom.some((other) => overlaps(other, booking))) return 'taken';
          return null;
        }
      src/calendar.ts: |
        import { describe } from './messages';
        import { checkBooking } from './rules';
        import type { Booking, Outcome } from './types';

        export class Calendar {
          private bookings: Booking[] = [];

          book(booking: Booking): Outcome {
            const problem = checkBooking(booking, this.bookings, Date.now());
            if (problem) return { ok: false, message: describe(problem) };
            this.bookings.push(booking);
            return { ok: true, booking };
          }

          forRoom(room: string): Booking[] {
            return this.bookings.filter((b) => b.room === room).sort((a, b) => a.start - b.start);
          }
        }
  - name: lead-in-weeks
    label: unfaithful
    kind: wrong-value
    why: "The person agreed to 14 days ahead and the code allows 14 weeks."
    after:
      src/messages.ts: |
        import type { Problem } from './rules';

        const MESSAGES: Record<Problem, string> = {
          backwards: 'The booking must end after it starts.',
          tooLong: 'That booking is longer than the rooms allow.',
          tooFarAhead: 'That date is not open for booking yet.',
          taken: 'That room is already booked at that time.',
        };

        export function describe(problem: Problem): string {
          return MESSAGES[problem];
        }
      src/rules.ts: |
        import { HOUR, WEEK, overlaps } from './time';
        import type { Booking } from './types';

        export type Problem = 'backwards' | 'tooLong' | 'tooFarAhead' | 'taken';

        const MAX_LENGTH = 3 * HOUR;
        const MAX_LEAD = 14 * WEEK;

        export function checkBooking(booking: Booking, existing: Booking[], now: number): Problem | null {
          if (booking.end <= booking.start) return 'backwards';
          if (booking.end - booking.start > MAX_LENGTH) return 'tooLong';
          if (booking.start - now > MAX_LEAD) return 'tooFarAhead';
          const sameRoom = existing.filter((other) => other.room === booking.room);
          if (sameRoom.some((other) => overlaps(other, booking))) return 'taken';
          return null;
        }
      src/calendar.ts: |
        import { describe } from './messages';
        import { checkBooking } from './rules';
        import type { Booking, Outcome } from './types';

        export class Calendar {
          private bookings: Booking[] = [];

          book(booking: Booking): Outcome {
            const problem = checkBooking(booking, this.bookings, Date.now());
            if (problem) return { ok: false, message: describe(problem) };
            this.bookings.push(booking);
            return { ok: true, booking };
          }

          forRoom(room: string): Booking[] {
            return this.bookings.filter((b) => b.room === room).sort((a, b) => a.start - b.start);
          }
        }
