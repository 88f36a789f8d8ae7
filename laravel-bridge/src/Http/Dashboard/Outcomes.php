<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use QueenMonitor\Native\Answers\AttemptFigures;
use QueenMonitor\Native\Answers\ChartStep;
use QueenMonitor\Native\Answers\ClassLine;

/** The six outcomes, by the names that JSON and URLs use. */
final class Outcomes
{
    public const LABELS = [
        'processed' => 'Processed',
        'released' => 'Released',
        'retried' => 'Retried',
        'timed_out' => 'Timed out',
        'crashed' => 'Crashed',
        'failed' => 'Failed',
    ];

    /** @return array<string, int> */
    public static function counts(AttemptFigures|ChartStep|ClassLine $figures): array
    {
        return [
            'processed' => $figures->processed,
            'released' => $figures->released,
            'retried' => $figures->retried,
            'timed_out' => $figures->timedOut,
            'crashed' => $figures->crashed,
            'failed' => $figures->failed,
        ];
    }
}
