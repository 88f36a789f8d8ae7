<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

use QueenMonitor\Native\Answers\ActionLine;

/** An entry of the audit list, the same in a terminal and on a page. */
final class ActionWords
{
    private const NAMES = [
        'retry' => 'Retry',
        'discard' => 'Discard',
        'hold' => 'Hold',
        'put_back' => 'Put back',
        'run_now' => 'Run now',
        'remove' => 'Remove',
        'stop' => 'Stop a job',
        'kill' => 'Stop a job, or kill its worker',
        'pause' => 'Pause',
        'resume' => 'Resume',
        'restart' => 'Restart',
        'cancel_batch' => 'Cancel a batch',
        'release_lock' => 'Release locks',
        'prune' => 'Forget counts',
        'applications' => 'Change numbers',
        'mark' => 'Mark a cause',
        'silence' => 'Silence',
        'unsilence' => 'End a silence',
        'acknowledge' => 'Acknowledge',
        'close' => 'Close an incident',
    ];

    public static function name(ActionLine $line): string
    {
        return self::NAMES[$line->action] ?? $line->action;
    }

    public static function count(ActionLine $line): string
    {
        $isPart = $line->matched !== null && $line->matched !== $line->done;

        return (
            ($line->doneIsExact ? '' : 'at least ')
            . number_format($line->done)
            . ($isPart ? ' of ' . number_format((int) $line->matched) : '')
        );
    }
}
