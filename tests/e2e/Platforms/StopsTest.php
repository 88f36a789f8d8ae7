<?php

declare(strict_types=1);

namespace Tests\Platforms;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** A stop throws between two of the engine's instructions, and what is safe there differs from one PHP to the next. */
#[Group('release')]
final class StopsTest extends TestCase
{
    #[TestWith(['8.2']), TestWith(['8.4']), TestWith(['8.5']), TestWith(['8.4-zts'])]
    public function testAThousandStopsOnEachPhp(string $version): void
    {
        $command = [...Testbed::php($version), __DIR__ . '/scripts/stops.php'];

        $workers = array_map(static fn() => new Process([...$command, Testbed::folder(), '100']), range(1, 10));

        foreach ($workers as $worker) {
            $this->assertSame(
                '{"stopped":100,"finally":200,"untouched":100}',
                $worker->wait(600)->succeeded()->output(),
            );
        }
    }
}
