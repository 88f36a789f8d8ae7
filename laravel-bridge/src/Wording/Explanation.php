<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\AttemptLine;
use QueenMonitor\Native\Answers\CauseMark;
use QueenMonitor\Native\Answers\FailureDetail;
use QueenMonitor\Native\Answers\GroupLine;
use QueenMonitor\Native\Answers\SampleLine;

/** What is said of a failure beside its summary, in a terminal and on a page. */
final class Explanation
{
    public const LOST =
        'Its host stopped reporting while the job ran, and has not come back. '
            . 'Look for an evicted or replaced container, or a host that cannot reach the store.';

    /** @return list<FailureDetail> */
    public static function details(GroupLine $group): array
    {
        return (
            $group->cause === 'lost'
                ? [new FailureDetail(about: 'cause', count: null, text: self::LOST), ...$group->details]
                : $group->details
        );
    }

    /** @return list<string> What is true of this attempt, and not of its whole group. */
    public static function ofSample(SampleLine $sample, GroupLine $group): array
    {
        return array_values(array_filter([
            $sample->message === $group->message ? null : $sample->message,
            $sample->place === null || $sample->place === $group->place ? null : "at {$sample->place}",
        ]));
    }

    /** @return list<string> Why an attempt went wrong, and what else it met. */
    public static function lines(AttemptLine $attempt): array
    {
        $said = static fn(string $what, ?string $message, ?string $place): string => (
            $what . ($message === null ? '' : ": {$message}") . ($place === null ? '' : " (at {$place})")
        );
        $reported = $attempt->reported;

        return array_values(array_filter([
            $attempt->cause === null
                ? null
                : $said($attempt->summary, $attempt->explanation ?? $attempt->message, $attempt->place),
            $reported === null ? null : $said("met {$reported->exception}", $reported->message, $reported->place),
            $attempt->overran ? 'ran past retry_after' : null,
            self::wasInterrupted($attempt) && $attempt->frames !== [] ? "last seen in {$attempt->frames[0]}" : null,
            $attempt->outcome === null ? $attempt->message : null,
        ]));
    }

    /** Its frames then show where it happened to be, and not what went wrong. */
    public static function wasInterrupted(AttemptLine $attempt): bool
    {
        return in_array($attempt->cause, ['timeout', 'killed', 'lost'], true);
    }

    /** A lost attempt is timed only up to its host's last report. */
    public static function runtime(int|float|null $milliseconds, ?string $cause): string
    {
        return ($cause === 'lost' && $milliseconds !== null ? 'at least ' : '') . Figures::duration($milliseconds);
    }

    public static function mark(?CauseMark $mark): ?string
    {
        return $mark === null
            ? null
            : "Marked as {$mark->state} on "
            . LocalTime::format($mark->at, 'D j M, H:i')
            . ($mark->by === null ? '' : " by {$mark->by}")
            . ($mark->note === '' ? '.' : ": {$mark->note}");
    }
}
