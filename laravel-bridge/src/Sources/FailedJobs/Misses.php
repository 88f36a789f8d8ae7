<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

use Illuminate\Support\Str;
use QueenMonitor\Text\Mask;
use QueenMonitor\Wording\LocalTime;

/** Why a filter may have found no failed job, and where a search for them stopped. */
final class Misses
{
    private const MAX_NAMED = 5;

    /**
     * @param list<FailedJob> $newest Whatever the filter.
     * @return list<string>
     */
    public static function of(Filter $filter, array $newest): array
    {
        $isOdd = static fn(string $id): bool => !Str::isUuid($id) && !ctype_digit($id);
        $message = $filter->get('message') ?? '';
        $classes = array_map(static fn(FailedJob $job): string => $job->line->class, $newest);
        $queues = array_map(static fn(FailedJob $job): string => "{$job->row->connection}:{$job->queue}", $newest);

        return array_values(array_filter([
            array_filter($filter->ids, $isOdd) === []
                ? null
                : 'A job is named by its whole UUID. To find one by a tag or by words: php artisan queen:history',
            Mask::message($message) === $message
                ? null
                : 'Secrets and personal data in a message are not searched. Use its other words.',
            str_contains($message . ($filter->get('class') ?? ''), '*') ? 'Only a queue can be given with a *.' : null,
            $filter->get('class') === null ? null : self::listed('The newest failed jobs are of', $classes),
            $filter->get('queue') === null ? null : self::listed('The newest failed jobs are from', $queues),
        ]));
    }

    /** @param FailedJob $first The newest that was not searched. */
    public static function stop(FailedJob $first): string
    {
        $time = $first->line->failedAt === null ? '' : ', which failed at ' . LocalTime::format($first->line->failedAt);

        return "The search stopped before job {$first->row->id}{$time}. That one and older ones may match too.";
    }

    /** @param list<string> $names */
    private static function listed(string $lead, array $names): ?string
    {
        $names = array_unique($names);
        $more = count($names) > self::MAX_NAMED ? ' and others' : '';

        return $names === [] ? null : "{$lead}: " . implode(', ', array_slice($names, 0, self::MAX_NAMED)) . "{$more}.";
    }
}
