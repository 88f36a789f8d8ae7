<?php

declare(strict_types=1);

namespace Tests\Surface;

use Tests\Support\Process;
use Tests\Support\Testbed;

final class NativeTest extends SurfaceTestCase
{
    public function testTheStubDescribesTheModule(): void
    {
        $stub = Testbed::root() . '/php-stubs/queen_monitor.php';

        $this->assertSame($this->declarations(), $this->declarations('-n', '-d', "auto_prepend_file={$stub}"));
    }

    private function declarations(string ...$phpOptions): array
    {
        $lines = Process::run([PHP_BINARY, ...$phpOptions, __DIR__ . '/declarations.php'])->succeeded()->text();

        return explode("\n", $lines);
    }
}
