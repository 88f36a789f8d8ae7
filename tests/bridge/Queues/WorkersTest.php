<?php

declare(strict_types=1);

namespace Tests\Bridge\Queues;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\Metrics\Scrape;
use Tests\Queues\QueueTestCase;

final class WorkersTest extends QueueTestCase
{
    use InOneProcess;

    public function testWithCountingOffTheWorkersAreUnknown(): void
    {
        $app = $this->app(['QUEEN_JOB_METRICS' => 'false', ...Scrape::ENV]);
        $app->run('Queue::push(new App\Queues\Chore)');
        $site = $app->serve();

        $this->assertNull($this->queues($app)['database:default']['workers']);
        $this->assertSame([], (new Scrape($site))->samples('queen_queue_workers'));
        $this->assertStringContainsString('QUEEN_JOB_METRICS is false', $app->artisan('queen:workers')->output());
        $this->assertStringStartsWith(
            'Unknown. Counting is off',
            (new Visitor($site))->get('/queen')->text('#verdict'),
        );
    }
}
