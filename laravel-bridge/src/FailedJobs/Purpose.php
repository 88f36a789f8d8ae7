<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs;

/** What failed jobs are read for, which decides how much of each is read, and in which order. */
enum Purpose: string
{
    case Count = 'class';
    case Show = 'all';
    /** Oldest first, as they were queued. */
    case Preview = 'likeness';
}
