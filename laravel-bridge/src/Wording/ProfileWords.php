<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\AttemptLine;
use QueenMonitor\Native\Answers\Leak;
use QueenMonitor\Native\Answers\ProfileReport;
use QueenMonitor\Native\Answers\RepeatedLine;
use QueenMonitor\Native\Answers\TimeShares;

/** What is said of a profile, in a terminal and on a page. */
final class ProfileWords
{
    public const NO_SAMPLES =
        'No sample was taken. Its jobs may have been too short and too few, or the sampler is off: '
            . 'see QUEEN_MONITOR_SAMPLER and queen:doctor.';

    /** Below this a share can be 10 points out. */
    private const FEW_SAMPLES = 100;

    public static function basis(ProfileReport $profile): string
    {
        $samples = Figures::some($profile->samples, 'sample');
        $work = Figures::duration($profile->sampledMs);
        $torn = $profile->tornSamples > 0 ? ', with ' . number_format($profile->tornSamples) . ' torn and dropped' : '';
        $caveat = $profile->samples < self::FEW_SAMPLES ? ' That is few, so the shares are rough.' : '';

        return "From {$samples} over {$work} of work{$torn}.{$caveat}";
    }

    /** @return array<string, float> */
    public static function shares(TimeShares $shares): array
    {
        return [
            'Computing' => $shares->computing,
            'Database' => $shares->database,
            'HTTP' => $shares->http,
            'Asleep' => $shares->asleep,
            'Other waiting' => $shares->waiting,
        ];
    }

    public static function perAttempt(ProfileReport $profile): ?string
    {
        $each = $profile->perAttempt;

        return $each === null
            ? null
            : 'On average an attempt makes '
            . self::calls($each->queries, 'query', 'queries', $each->queryMs)
            . ' and '
            . self::calls($each->httpCalls, 'HTTP call', 'HTTP calls', $each->httpMs)
            . '.';
    }

    public static function repeats(RepeatedLine $query): string
    {
        $times = Figures::some($query->averageTimes, 'time');
        $attempts = Figures::some($query->attempts, 'attempt');
        $most = $query->mostTimes > $query->averageTimes
            ? ', and ' . number_format($query->mostTimes) . ' at most'
            : '';
        $cost = $query->averageMs === null ? '' : 'took ' . Figures::duration($query->averageMs) . ' and ';

        return "One query {$cost}ran {$times} an attempt in {$attempts}{$most}:";
    }

    /** @return list<string> What one attempt used, if anything. */
    public static function used(AttemptLine $attempt): array
    {
        return array_values(array_filter([
            $attempt->queries ? self::calls($attempt->queries, 'query', 'queries', $attempt->queryMs) : null,
            $attempt->httpCalls ? self::calls($attempt->httpCalls, 'HTTP call', 'HTTP calls', $attempt->httpMs) : null,
            $attempt->memoryKeptBytes ? 'kept ' . Figures::bytes($attempt->memoryKeptBytes) : null,
        ]));
    }

    /** The class that it names, if it names one. */
    public static function leakingClass(Leak $leak): ?string
    {
        return in_array($leak->class, ['(between jobs)', '(unclear)'], true) ? null : $leak->class;
    }

    public static function leak(Leak $leak): string
    {
        return match ($leak->class) {
            '(between jobs)' => 'a leak between jobs',
            '(unclear)' => 'a leak of unclear source',
            default => "{$leak->class} leaks",
        };
    }

    /** @return list<string> */
    public static function caps(ProfileReport $profile): array
    {
        $cap =
            'Profiles are capped at ' . Figures::bytes($profile->maxBytes) . ' a step for a sixteenth of the classes';

        return array_values(array_filter([
            $profile->mergedShare > 0 ? "{$cap}, so the smallest stacks are taken together as (smaller stacks)." : null,
            $profile->isCapped ? "{$cap}, and the least busy classes found no room in some of this window." : null,
        ]));
    }

    private static function calls(int|float $count, string $noun, string $nouns, int|float|null $milliseconds): string
    {
        $calls = Figures::count($count) . ' ' . ((float) $count === 1.0 ? $noun : $nouns);

        return (float) $count === 0.0 ? "no {$nouns}" : "{$calls} in " . Figures::duration($milliseconds);
    }
}
