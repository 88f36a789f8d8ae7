<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor\Checks;

use QueenMonitor\Doctor\Evidence;
use QueenMonitor\Doctor\Finding;

interface Check
{
    /** @return iterable<Finding> */
    public function examine(Evidence $evidence): iterable;
}
