<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Waiting;

use QueenMonitor\Native\Answers\JobRun;
use QueenMonitor\Native\Answers\LockLine;
use QueenMonitor\Wording\Figures;
use QueenMonitor\Wording\LocalTime;

/** Jobs that wait or run, the same in a terminal and on a page. */
final class WaitingWords
{
    public static function where(WaitingJob $job): string
    {
        $due = $job->dueAt === null ? null : LocalTime::format(gmdate('Y-m-d\TH:i:s\Z', $job->dueAt));

        return match ($job->state) {
            State::Pending => 'place ' . number_format((int) $job->place) . match ($job->startsInSeconds) {
                null => '',
                0 => ', next to start',
                default => ', expected to start in about ' . Figures::seconds($job->startsInSeconds),
            },
            State::Delayed => $due === null ? 'due now' : "until {$due}",
            State::Held => 'until someone puts it back' . ($due === null ? '' : ", and delayed until {$due}"),
            State::Reserved
                => 'taken by a worker that does not report it: it has just begun or ended, or that worker has died or is out of sight',
        };
    }

    public static function running(JobRun $run): string
    {
        return (
            'for '
            . Figures::seconds($run->worker->job?->runningSeconds)
            . ", in pid {$run->worker->pid} on {$run->worker->host}"
        );
    }

    public static function none(Found $found): string
    {
        return $found->searched === []
            ? 'No queue was searched to its end.'
            : 'No waiting job matches in ' . self::some($found->searched) . '.';
    }

    /** @param list<string> $classes Those that wait, if the one that was typed is not among them. */
    public static function otherClasses(array $classes): ?string
    {
        return $classes === []
            ? null
            : 'No job there has that class. Give one whole name, with no * or comma. Those that wait are: '
            . implode(', ', array_slice($classes, 0, 12))
            . (count($classes) > 12 ? ' and others.' : '.');
    }

    /** @return list<string> */
    public static function nowhere(Present $present): array
    {
        $lock = static fn(LockLine $lock): string => (
            'A unique lock of '
            . ($lock->class ?? 'such a job')
            . " is held, and while it is, Laravel drops each dispatch with the same unique id. {$lock->reason} See: php artisan queen:locks"
        );

        return [
            'No worker reports such a job as running. '
                . self::none($present->waiting)
                . ' A job that was removed while it waited leaves only its entry in: php artisan queen:audit',
            ...array_values(array_unique(array_map($lock, $present->locks))),
        ];
    }

    /** @param non-empty-list<string> $names */
    public static function some(array $names): string
    {
        return count($names) > 6
            ? implode(', ', array_slice($names, 0, 5)) . ' and ' . number_format(count($names) - 5) . ' other queues'
            : implode(', ', $names);
    }
}
