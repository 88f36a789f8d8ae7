<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use Illuminate\Support\Str;
use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;
use QueenMonitor\Doctor\Level;
use QueenMonitor\Doctor\WorkerGroups;
use QueenMonitor\Native\Answers\WorkerLine;
use QueenMonitor\Native\Requests\WorkersRequest;

/** What the live workers were started with, which may differ from the configuration that this process sees. */
final class WorkerOptions implements Check
{
    public function examine(Evidence $evidence): iterable
    {
        if ($evidence->report(new WorkersRequest()) === null) {
            return;
        }
        $workers = $evidence->workers();
        if ($workers === []) {
            yield new Finding(
                'workers',
                Level::Advice,
                in_array('unseen_work', array_column($evidence->judgement()->findings, 'kind'), true)
                    ? 'The workers cannot be seen from here'
                    : 'No worker is running',
                "No live worker has reported, so the workers' options were not checked.",
                'Start one with php artisan queue:work. If one is running, see that its PHP loads the extension.',
            );

            return;
        }

        $hosts = count(array_unique(array_column($workers, 'host')));
        yield new Finding(
            'workers',
            Level::Ok,
            'Workers are running',
            count($workers) . " on {$hosts} " . Str::plural('host', $hosts) . '.',
        );

        // One that takes a single job has no timeout of its own, and nothing to leak.
        $daemons = array_values(array_filter($workers, static fn(WorkerLine $worker): bool => !$worker->once));

        foreach (WorkerGroups::describe($daemons, self::timeoutFault(...)) as $facts) {
            yield new Finding(
                'timeout_not_below_retry_after',
                Level::Error,
                'A slow job can run twice at once',
                $facts,
                'Keep --timeout several seconds below retry_after in config/queue.php, and restart the workers.',
            );
        }
        foreach (WorkerGroups::describe($daemons, self::ownTimeoutFault(...)) as $facts) {
            yield new Finding(
                'timeout_not_below_retry_after',
                Level::Error,
                'A slow job can run twice at once',
                $facts,
                "Keep that class's \$timeout several seconds below retry_after in config/queue.php.",
            );
        }
        foreach (WorkerGroups::describe($daemons, self::lifetimeFault(...)) as $facts) {
            yield new Finding(
                'no_recycling',
                Level::Advice,
                'Workers are never replaced',
                $facts,
                'Add --max-jobs=1000 or --max-time=3600 and let the process manager restart them, so that no leak builds up.',
            );
        }
        foreach (WorkerGroups::describe($workers, self::commitFault(...)) as $facts) {
            yield new Finding(
                'after_commit_off',
                Level::Advice,
                'A job can start before its transaction commits',
                $facts,
                "Set 'after_commit' => true on that connection in config/queue.php, or dispatch with ->afterCommit().",
            );
        }
    }

    private static function timeoutFault(WorkerLine $worker): ?string
    {
        [$timeout, $retryAfter] = [$worker->timeout, $worker->retryAfter];

        return $retryAfter !== null && ($timeout === 0 || $timeout >= $retryAfter)
            ? "started with --timeout={$timeout}"
            . ($timeout === 0 ? ' (no limit)' : '')
            . ", but {$worker->connection} hands a job out again after {$retryAfter} s (retry_after)."
            : null;
    }

    /** A job's own timeout is known only while it runs. */
    private static function ownTimeoutFault(WorkerLine $worker): ?string
    {
        [$job, $retryAfter] = [$worker->job, $worker->retryAfter];
        if ($job === null || $retryAfter === null || $job->timeoutSeconds === $worker->timeout) {
            return null;
        }

        return $job->timeoutSeconds === 0 || $job->timeoutSeconds >= $retryAfter
            ? "took {$job->class}, whose \$timeout is {$job->timeoutSeconds}, but {$worker->connection} hands a job out again after {$retryAfter} s (retry_after)."
            : null;
    }

    private static function lifetimeFault(WorkerLine $worker): ?string
    {
        return $worker->maxJobs === 0 && $worker->maxTime === 0
            ? 'started with neither --max-jobs nor --max-time.'
            : null;
    }

    private static function commitFault(WorkerLine $worker): ?string
    {
        return $worker->afterCommit ? null : "started with after_commit off for {$worker->connection}.";
    }
}
