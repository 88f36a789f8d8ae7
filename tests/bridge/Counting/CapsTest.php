<?php

declare(strict_types=1);

namespace Tests\Bridge\Counting;

use Tests\Bridge\Support\InOneProcess;
use Tests\Counting\Jobs;
use Tests\Dashboard\Visitor;
use Tests\Support\TestCase;

final class CapsTest extends TestCase
{
    use InOneProcess;

    public function testGroupedQueuesAreCountedAsOneAndWrongSettingsStopNoWorker(): void
    {
        $app = $this->app([
            'QUEEN_MONITOR_QUEUE_GROUPS' => 'mail, tenant-*',
            'QUEEN_MONITOR_RELEASE' => '$(git describe)',
        ]);
        $class = Jobs::write($app, 'Good', '');
        $app->run(
            "array_map(fn (\$queue) => Queue::pushOn(\$queue, new {$class}()), ['tenant-1', 'tenant-2', 'mail'])",
        );

        $app->work('--queue=tenant-1,tenant-2,mail')->succeeded();

        $queues = $app->json('queen:jobs')['classes'][0]['queues'];
        $this->assertSame(['mail' => 1, 'tenant-*' => 2], array_column($queues, 'attempts', 'queue'));
        $this->assertCount(2, Jobs::logged($app));
        $table = $app->artisan('queen:jobs', '--queue=tenant-2')->output();
        foreach (['QUEEN_MONITOR_QUEUE_GROUPS has "mail"', 'QUEEN_MONITOR_RELEASE is "$(git describe)"'] as $words) {
            $this->assertStringContainsString($words, $app->log());
            $this->assertStringContainsString($words, $table);
        }
        $page = (new Visitor($app->serve()))->get('/queen/jobs?queue=tenant-2')->text('main');
        foreach ([$table, $page, $app->artisan('queen:prune', '--queue=tenant-2')->output()] as $text) {
            $this->assertStringContainsString('counted in the group tenant-*', $text);
        }
    }
}
