<?php

declare(strict_types=1);

namespace Tests\Bridge\Cures;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Bridge\Alerts\AlertTestCase;
use Tests\Cures\PrintedCure;

/** The verdict's and the doctor's own findings about a queue, which are worded apart from its state. */
final class BacklogCuresTest extends AlertTestCase
{
    public function testThePrintedWorkerEndsEachFindingOfABacklog(): void
    {
        $app = $this->alerting(['QUEEN_MONITOR_ALERT_DEPTH' => 1]);
        $this->backlog($app, ['mail' => 600]);
        $this->backlog($app, ['mail' => 600]);
        $cures = [
            ...array_map(static fn($kind) => PrintedCure::of($app, $kind), ['no_workers', 'long_wait', 'depth']),
            ...array_map(static fn($id) => PrintedCure::ofDoctor($app, $id), ['queue_unserved', 'queue_too_deep']),
        ];
        $this->assertCount(1, array_unique(array_map(static fn($cure) => $cure->command(
            'queue:work',
        ), $cures), SORT_REGULAR));

        $cures[0]->run('queue:work', '--stop-when-empty', '--sleep=0', '--memory=1024');

        array_map(static fn($cure) => $cure->mended(), $cures);
        $this->assertSame(['App\Failures\Mishap' => ['processed' => 2]], $app->outcomes());
    }

    #[TestWith([['queue:pause', 'database:default'], 'paused', 'queue_paused'])]
    #[TestWith([['down'], 'maintenance', 'maintenance_mode'])]
    public function testWhatHoldsTheWorkersIsUndoneAsPrinted(array $hold, string $kind, string $id): void
    {
        $app = $this->app();
        $app->artisan(...$hold)->succeeded();
        [$cure, $doctors] = [PrintedCure::of($app, $kind), PrintedCure::ofDoctor($app, $id)];

        $app->artisan(...explode(' ', $cure->take('/php artisan (.+)/')))->succeeded();

        $cure->mended();
        $doctors->mended();
    }
}
