use prometheus::TextEncoder;
use prometheus::proto::{self, LabelPair, Metric, MetricFamily, MetricType};

use crate::store::counts::Histogram;

/// Metric families in the order that they were added. One without samples is left out.
#[derive(Default)]
pub(crate) struct Page(Vec<MetricFamily>);

impl Page {
    pub(crate) fn gauge<'a, const N: usize>(
        &mut self,
        name: &str,
        help: &str,
        labels: [&str; N],
        samples: impl IntoIterator<Item = ([&'a str; N], u64)>,
    ) {
        self.family(name, help, MetricType::GAUGE, labels, samples, |metric, value| {
            let mut gauge = proto::Gauge::default();
            gauge.set_value(value as f64);
            metric.set_gauge(gauge);
        });
    }

    pub(super) fn counter<'a, const N: usize>(
        &mut self,
        name: &str,
        help: &str,
        labels: [&str; N],
        samples: impl IntoIterator<Item = ([&'a str; N], u64)>,
    ) {
        self.family(name, help, MetricType::COUNTER, labels, samples, |metric, value| {
            let mut counter = proto::Counter::default();
            counter.set_value(value as f64);
            metric.set_counter(counter);
        });
    }

    /// In seconds, at `bounds_ms`, each of which must be one of the stored histogram's own.
    pub(super) fn histogram<'a, const N: usize>(
        &mut self,
        name: &str,
        help: &str,
        labels: [&str; N],
        bounds_ms: &[u64],
        samples: impl IntoIterator<Item = ([&'a str; N], &'a Histogram)>,
    ) {
        self.family(name, help, MetricType::HISTOGRAM, labels, samples, |metric, durations| {
            let buckets = bounds_ms.iter().map(|bound_ms| {
                let mut bucket = proto::Bucket::default();
                bucket.set_upper_bound(*bound_ms as f64 / 1e3);
                bucket.set_cumulative_count(durations.count_up_to(bound_ms * 1000));
                bucket
            });
            let mut histogram = proto::Histogram::default();
            histogram.set_bucket(buckets.collect());
            histogram.set_sample_count(durations.count());
            histogram.set_sample_sum(durations.sum as f64 / 1e6);
            metric.set_histogram(histogram);
        });
    }

    pub(crate) fn into_text(self) -> String {
        TextEncoder::new().encode_to_string(&self.0).expect("every family has a name and samples")
    }

    fn family<'a, const N: usize, V>(
        &mut self,
        name: &str,
        help: &str,
        kind: MetricType,
        labels: [&str; N],
        samples: impl IntoIterator<Item = ([&'a str; N], V)>,
        fill: impl Fn(&mut Metric, V),
    ) {
        let metrics = samples.into_iter().map(|(values, value)| {
            let mut metric = Metric::default();
            metric.set_label(labels.iter().zip(values).map(|(name, value)| label(name, value)).collect());
            fill(&mut metric, value);
            metric
        });
        let mut family = MetricFamily::default();
        family.set_name(name.to_owned());
        family.set_help(help.to_owned());
        family.set_field_type(kind);
        family.set_metric(metrics.collect());
        if !family.get_metric().is_empty() {
            self.0.push(family);
        }
    }
}

fn label(name: &str, value: &str) -> LabelPair {
    let mut pair = LabelPair::default();
    pair.set_name(name.to_owned());
    // Prometheus's parser takes a NUL for the end of the page.
    pair.set_value(value.replace('\0', "\u{2400}"));
    pair
}
