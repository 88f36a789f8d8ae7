<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

/** What failed jobs are read for, which decides how much of each is read, and in which order. */
enum Detail: string
{
    case Count = 'class';
    case Show = 'all';
    /** Oldest first, as they were queued. */
    case Preview = 'likeness';
}
