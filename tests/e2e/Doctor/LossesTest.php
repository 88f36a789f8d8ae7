<?php

declare(strict_types=1);

namespace Tests\Doctor;

use Tests\Cures\PrintedCure;

final class LossesTest extends DoctorTestCase
{
    public function testSeriesPastTheCapAndADamagedFileAreFound(): void
    {
        $app = $this->app();
        $app->run('
            App\Failures\Mishap::dispatch();
            $payload = json_decode(DB::table("jobs")->value("payload"), true);
            foreach (range(1, 2000) as $n) {
                $payload["data"]["commandName"] = $payload["displayName"] = str_repeat("Long", 50) . $n;
                Queue::pushRaw(json_encode($payload));
            }
        ');
        $app->work('--quiet');
        $this->assertFinding($this->faults($app), 'series_cap', 'advice', 'counted under (other)');
        $cure = PrintedCure::ofDoctor($app, 'series_cap');
        $cure->run('queen:prune', '--queue=' . $cure->take('/--queue="(.*?)"/'), '--force');
        $cure->mended();

        $states = explode(
            "\n",
            trim(shell_exec('find ' . escapeshellarg("{$app->path}/storage/queen-monitor") . ' -name state')),
        );
        file_put_contents($states[0], 'not what was saved');

        $this->assertFinding($this->faults($app), 'damaged', 'warning', dirname($states[0]));
        $cure = PrintedCure::ofDoctor($app, 'damaged');
        array_map(unlink(...), explode(', ', explode(': ', $cure->finding['evidence'], 2)[1]));
        $cure->mended();
    }
}
