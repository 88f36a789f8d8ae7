<?php

declare(strict_types=1);

namespace Tests\Bridge\Failures;

use Tests\Bridge\Support\InOneProcess;
use Tests\Failures\JobLogTestCase;

final class JobLogTest extends JobLogTestCase
{
    use InOneProcess;

    public function testItIsOffByDefault(): void
    {
        $app = $this->logging(null);
        $app->run('App\Failures\Mishap::dispatch()');
        $app->work();

        $this->assertSame('', $app->read('storage/jobs.log') . $app->log());
        $this->assertSame(['App\Failures\Mishap' => ['processed' => 1]], $app->outcomes());
    }

    public function testAChannelThatIsMissingOrBrokenCostsOneLineAndNoJob(): void
    {
        foreach (['jbos', 'broken'] as $channel) {
            $app = $this->logging($channel);
            $app->run('App\Failures\Mishap::dispatch(); App\Failures\Mishap::dispatch()');
            $app->work();

            $this->assertSame(['App\Failures\Mishap' => ['processed' => 2]], $app->outcomes());
            $this->assertSame(1, substr_count($app->log(), 'Queen Monitor:'), $app->log());
        }
    }
}
