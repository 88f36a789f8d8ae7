<?php

declare(strict_types=1);

// What earlier requests have left in this process.

preg_match('/^RssAnon:\s+(\d+)/m', file_get_contents('/proc/self/status'), $memory);

echo
    json_encode([
        'pid' => getmypid(),
        'threads' => count(glob('/proc/self/task/*')),
        'files' => count(scandir('/proc/self/fd')),
        'kilobytes' => (int) $memory[1],
    ])
;
