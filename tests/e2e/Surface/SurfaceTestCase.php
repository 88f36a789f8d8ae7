<?php

declare(strict_types=1);

namespace Tests\Surface;

use Tests\Support\TestCase;

/** Compares what the running product offers with the lists in pinned/. */
abstract class SurfaceTestCase extends TestCase
{
    /** With PIN_SURFACE=1 a list that differs is rewritten for review in `git diff`; the test still fails that once. */
    protected function assertPinned(string $list, array $lines): void
    {
        $file = __DIR__ . "/pinned/{$list}.txt";
        $pinned = is_file($file) ? file_get_contents($file) : '';
        $lines = array_unique($lines);
        sort($lines);
        $found = implode("\n", $lines) . "\n";
        if (getenv('PIN_SURFACE') === '1') {
            file_put_contents($file, $found);
        }

        $this->assertSame(
            $pinned,
            $found,
            'Users depend on these names. If the change is meant, run with PIN_SURFACE=1.',
        );
    }
}
