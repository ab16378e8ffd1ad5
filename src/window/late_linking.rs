//! ALSA and udev, loaded when the window wants them, so that a released program starts without them.
//!
//! cpal and gilrs can only be linked to them. So each function that they call has a stand-in here,
//! which the linker prefers, and which jumps to the real one. If one is left out, the program needs
//! its library again, and `make dist` fails.

#![allow(unsafe_code)]

use std::arch::naked_asm;
use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering};

use anyhow::Result;
use libloading::Library;

/// Each function's name, and where its stand-in finds its address.
type Functions = [(&'static str, &'static AtomicPtr<c_void>)];

macro_rules! stand_ins {
    ($($name:ident)*) => {
        &[$({
            static ADDRESS: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
            // A bare jump leaves any arguments as they are. Hidden, it takes no call that the
            // library makes to itself.
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name() {
                naked_asm!(concat!(".hidden ", stringify!($name)), "jmp [rip + {}]", sym ADDRESS)
            }
            (stringify!($name), &ADDRESS)
        }),*]
    };
}

static ALSA: &Functions = stand_ins! {
    snd_config_update snd_config_update_free_global snd_lib_error_set_local snd_output_buffer_open
    snd_output_close snd_output_putc snd_output_puts snd_output_vprintf snd_pcm_avail_delay
    snd_pcm_bytes_to_frames snd_pcm_close snd_pcm_format_physical_width snd_pcm_get_params
    snd_pcm_hw_params snd_pcm_hw_params_any snd_pcm_hw_params_can_resume snd_pcm_hw_params_copy
    snd_pcm_hw_params_current snd_pcm_hw_params_free snd_pcm_hw_params_get_buffer_size_max
    snd_pcm_hw_params_get_channels_max snd_pcm_hw_params_get_channels_min
    snd_pcm_hw_params_get_period_size snd_pcm_hw_params_get_period_size_max
    snd_pcm_hw_params_get_period_size_min snd_pcm_hw_params_get_rate_max
    snd_pcm_hw_params_get_rate_min snd_pcm_hw_params_malloc snd_pcm_hw_params_set_access
    snd_pcm_hw_params_set_buffer_size_near snd_pcm_hw_params_set_channels
    snd_pcm_hw_params_set_format snd_pcm_hw_params_set_period_size_near snd_pcm_hw_params_set_rate
    snd_pcm_hw_params_supports_audio_ts_type snd_pcm_hw_params_test_channels
    snd_pcm_hw_params_test_format snd_pcm_hw_params_test_rate snd_pcm_info snd_pcm_info_free
    snd_pcm_info_get_stream snd_pcm_info_malloc snd_pcm_open snd_pcm_pause snd_pcm_poll_descriptors
    snd_pcm_poll_descriptors_count snd_pcm_poll_descriptors_revents snd_pcm_prepare snd_pcm_resume
    snd_pcm_start snd_pcm_state snd_pcm_status snd_pcm_status_get_audio_htstamp
    snd_pcm_status_get_htstamp snd_pcm_status_get_state snd_pcm_status_get_trigger_htstamp
    snd_pcm_status_set_audio_htstamp_config snd_pcm_status_sizeof snd_pcm_sw_params
    snd_pcm_sw_params_current snd_pcm_sw_params_free snd_pcm_sw_params_malloc
    snd_pcm_sw_params_set_avail_min snd_pcm_sw_params_set_start_threshold
    snd_pcm_sw_params_set_tstamp_mode snd_pcm_sw_params_set_tstamp_type snd_pcm_writei
};

static UDEV: &Functions = stand_ins! {
    udev_device_get_action udev_device_get_devnode udev_device_get_property_value
    udev_device_get_syspath udev_device_new_from_syspath udev_device_unref
    udev_enumerate_add_match_property udev_enumerate_add_match_subsystem
    udev_enumerate_get_list_entry udev_enumerate_new udev_enumerate_scan_devices
    udev_enumerate_unref udev_list_entry_get_name udev_list_entry_get_next
    udev_monitor_enable_receiving udev_monitor_filter_add_match_subsystem_devtype
    udev_monitor_get_fd udev_monitor_new_from_netlink udev_monitor_receive_device udev_monitor_unref
    udev_new udev_unref
};

/// This must succeed before cpal is used.
pub fn load_alsa() -> Result<()> {
    load("libasound.so.2", ALSA)
}

/// This must succeed before gilrs is used.
pub fn load_udev() -> Result<()> {
    load("libudev.so.1", UDEV)
}

fn load(file: &str, functions: &Functions) -> Result<()> {
    // SAFETY: it is the library that would have been linked, and it is never unloaded.
    unsafe {
        let library = std::mem::ManuallyDrop::new(Library::new(file)?);
        for (name, address) in functions {
            address.store(*library.get(name.as_bytes())?, Ordering::Release);
        }
    }
    Ok(())
}
