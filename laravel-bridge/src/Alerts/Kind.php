<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

enum Kind: string
{
    case LongWait = 'long_wait';
    case NoWorkers = 'no_workers';
    case Depth = 'depth';
    case UnreadableQueues = 'unreadable_queues';
    case Failures = 'failures';
    case PoisonJob = 'poison_job';
    case Store = 'store';
    case StaleFigures = 'stale_figures';
    case LongRunning = 'long_running';
    case MissingJob = 'missing_job';
    case FailureRate = 'failure_rate';
    case Regression = 'regression';
    case Unchecked = 'unchecked';
    case Recovery = 'recovery';
    case Trial = 'trial';
}
