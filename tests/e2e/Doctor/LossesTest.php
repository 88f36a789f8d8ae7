<?php

declare(strict_types=1);

namespace Tests\Doctor;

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

        $states = explode(
            "\n",
            trim(shell_exec('find ' . escapeshellarg("{$app->path}/storage/queen-monitor") . ' -name state')),
        );
        file_put_contents($states[0], 'not what was saved');

        $this->assertFinding($this->faults($app), 'damaged', 'warning', dirname($states[0]));
    }

    /** A test can neither fill a disk nor set a clock, so the figures are put into the real report. */
    public function testDroppedAttemptsAndAClockThatIsOffAreFound(): void
    {
        $app = $this->app(['QUEEN_MONITOR_HOSTNAME' => 'box-1']);
        $this->worker($app, ...self::SOUND_WORKER);

        $faults = $app->run('
            $evidence = $app->make(QueenMonitor\Doctor\Evidence::class);
            $evidence->report("fleet");
            (function () {
                $this->answers["fleet"]["dropped"] += 1200;
                $this->answers["fleet"]["hosts"][0]["clock_skew_seconds"] -= 600;
            })->call($evidence);

            return array_column([...$app->make(QueenMonitor\Doctor\Checks\Storage::class)->examine($evidence)], null, "id");
        ');

        $this->assertFinding($faults, 'dropped', 'advice', '1,200 since counting began');
        $this->assertFinding($faults, 'clock_skew', 'warning', '10 min behind');
        $this->assertSame('The clock of box-1 is off', $faults['clock_skew']['title']);
    }
}
