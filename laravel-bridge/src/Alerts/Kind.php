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
    case Recovery = 'recovery';
    case Trial = 'trial';
}
